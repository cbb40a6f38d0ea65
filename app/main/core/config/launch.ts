import type { Entry } from '../../contract/entry';
import type { Message } from '../../contract/problems';
import type { Env, Host } from '../host';
import type { Secrets } from '../secrets';
import type { Definition } from './definition';

export interface StdioLaunch {
  transport: 'stdio';
  command: string;
  args: string[];
  cwd: string;
  /** The child's whole environment. */
  env: Record<string, string>;
}

export interface RemoteLaunch {
  transport: 'http' | 'sse';
  url: string;
  headers: Record<string, string>;
  oauth?: Entry['oauth'];
}

/** An entry with its variables and paths resolved. It holds secrets, and never leaves the main process. */
export type Launch = (StdioLaunch | RemoteLaunch) & {
  /** The values that logs and messages must mask. */
  secrets: string[];
  warnings: Message[];
};

export interface LaunchContext {
  host: Host;
  env: Env;
  secrets: Secrets;
  /** The client's folder, for a `workspace` server. */
  workspace?: string;
}

/** Rejects with a `ProblemError`, which carries a `set-value` fix when a variable or secret is missing. */
export async function resolveLaunch(_definition: Definition, _context: LaunchContext): Promise<Launch> {
  throw new Error('PENDING');
}
