import type { Call } from '../contract/commands';
import type { Dispatch } from '../contract/dispatch';
import type { Core } from '../core';
import type { ConfigOptions } from '../core/config';
import type { Host } from '../core/host';

export interface OwnerOptions extends Omit<ConfigOptions, 'watch'> {
  port?: number;
  /** The built interface, served at `/`. */
  rendererDir: string;
}

/** The way to the one process that owns this home folder's servers, whether it is this process or another. */
export interface Doforu {
  call: Call;
  dispatch: Dispatch;
  /** Present when this process is the owner. */
  core?: Core;
  port: number;
  /** An owner ends its servers; anyone else only lets go. `quit` tells open bridges not to start it again. */
  close(reason?: 'quit'): Promise<void>;
}

/** Attaches to the owner, or becomes it. Once another process's ownership ends, calls fail with `owner-unreachable`. */
export async function attachOrOwn(_host: Host, _options: OwnerOptions): Promise<Doforu> {
  throw new Error('PENDING');
}
