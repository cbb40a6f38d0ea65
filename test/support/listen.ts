import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** Listens on loopback until the test ends, and gives the port. */
export async function listenForTest(server: Server, port = 0) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

export async function freePort() {
  const server = createServer();
  const port = await listenForTest(server);
  await once(server.close(), 'close');
  return port;
}
