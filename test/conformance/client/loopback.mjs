// The suites' mock servers name no host, and would listen on every interface.
import { Server } from 'node:net';

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  const hostless = typeof port === 'number' && typeof rest[0] !== 'string';
  if (!hostless) return listen.call(this, port, ...rest);
  // With a host, Node listens only after a lookup, and the mocks ask for their address at once.
  if (rest[0]) this.once('listening', rest[0]);
  this._listen2('127.0.0.1', port, 4);
  return this;
};
