import type { Config } from './config';
import type { Engine } from './engine';

/** What command handlers work with. */
export interface Services extends Engine {
  config: Config;
  /** Aborts when the core closes. */
  closed: AbortSignal;
  /** The gateway's address, once it listens. */
  url?: string;
}
