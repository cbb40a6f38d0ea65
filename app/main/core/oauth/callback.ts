import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { message, ProblemError, toProblem } from '../../contract/problems';

/** A pre-registered app lists its redirect address, so this port is used whenever it is free. */
const USUAL_PORT = 7419;

export interface Callback {
  url: string;
  /** Settles as `redeem` does, or rejects when the signal aborts first. */
  done: Promise<void>;
}

/** Waits on loopback for the browser to come back with this `state`, and tells it how the sign-in went. */
export async function awaitCallback(
  state: string,
  redeem: (query: URLSearchParams) => Promise<void>,
  signal: AbortSignal,
): Promise<Callback> {
  // A browser opens spare connections and may hold them for minutes, which must not keep `doforu login` running.
  const server = createServer().on('connection', (socket) => socket.unref());
  const listen = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(USUAL_PORT).catch(() => listen(0));

  const done = new Promise<void>((resolve, reject) => {
    const abandon = (): void => reject(new ProblemError(message('sign-in-abandoned')));
    if (signal.aborted) abandon();
    signal.addEventListener('abort', abandon);
    let redeeming: Promise<void> | undefined;
    server.on('request', (request, response) => {
      const reply = (status: number, text: string): void => {
        response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' }).end(text);
      };
      const query = new URLSearchParams(request.url?.replace(/^[^?]*/, ''));
      if (query.get('state') !== state) return reply(404, 'This is not the sign-in that Doforu is waiting for.');
      (redeeming ??= redeem(query)).then(
        () => reply(200, 'You are signed in. Close this tab and go back to Doforu.'),
        (error: unknown) => reply(400, toProblem(error).message),
      );
      resolve(redeeming);
    });
  }).finally(() => server.close());
  done.catch(() => {});

  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`, done };
}
