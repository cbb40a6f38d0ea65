import type { IncomingMessage, ServerResponse } from 'node:http';
import type { GatewayState } from '../../contract/commands/gateway';
import type { Peer, Pool } from '../servers';
import type { SettingsStore } from '../settings';

export interface GatewayOptions {
  /** A function, because the pool is made from this gateway's `peer`. */
  pool: () => Pool;
  settings: SettingsStore;
  /** Hides tools, by their `mcp__<server>__<tool>` name, on every route. */
  allowTool?: (qualifiedName: string) => boolean;
  /** `state` has changed. */
  onChange: () => void;
}

export interface Gateway {
  readonly peer: Peer;
  readonly state: GatewayState;
  /** Serves `/mcp`, `/profiles/<name>/mcp` and `/servers/<name>/mcp`. The listener has checked Host, Origin and token. */
  handle(request: IncomingMessage, response: ServerResponse): void;
  /** Something in the pool changed: tells the clients whose lists differ. */
  refresh(): void;
  close(): Promise<void>;
}

export function createGateway(_options: GatewayOptions): Gateway {
  throw new Error('PENDING');
}
