import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fail } from '../contract/problems';
import { refuse } from './reply';
import { bearerOf, sameToken } from './tokens';

export interface ListenOptions {
  /** The first that is free is used. 0 is any free port. */
  ports: number[];
  gatewayToken: string;
  /** Gets the requests to paths that end in `/mcp`, once their token is checked. */
  gateway: RequestListener;
  /** Gets the rest. */
  others?: RequestListener;
}

export interface Listener {
  port: number;
  close(): Promise<void>;
}

// Any port will do, so that an SSH tunnel works; a page must come from the port that it calls.
const LOOPBACK = /^(?:127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

function isLocal({ headers: { host = '', origin } }: IncomingMessage): boolean {
  const target = LOOPBACK.exec(host);
  if (!target || origin === undefined) return target !== null;
  const page = LOOPBACK.exec(origin.replace(/^http:\/\//, ''));
  return page !== null && page[1] === target[1];
}

const GATEWAY_PATH = /^(?:\/(?:profiles|servers)\/[^/?]+)?\/mcp(?:\?|$)/;

/** Listens on loopback alone, and checks Host and Origin on every request. */
export async function listen({ ports, gatewayToken, gateway, others }: ListenOptions): Promise<Listener> {
  // Idle sockets stay open: closing one just as a client sends a call would lose that call.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    if (!isLocal(request)) refuse(response, 'foreign-request');
    else if (!GATEWAY_PATH.test(request.url ?? ''))
      (others ?? (() => refuse(response, 'not-found')))(request, response);
    else if (sameToken(bearerOf(request), gatewayToken)) gateway(request, response);
    else refuse(response, 'unauthorized');
  });

  for (const port of ports) {
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening');
      break;
    } catch (error) {
      if (port === ports.at(-1))
        fail('port-unavailable', { port, reason: (error as NodeJS.ErrnoException).code ?? '' });
    }
  }

  return {
    port: (server.address() as AddressInfo).port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
