import type { Entry, Transport } from '../../contract/entry';
import type { Problem } from '../../contract/problems';

/** A server as the pool gets it: an entry and where it came from. */
export interface Definition {
  /** The key in its file. */
  name: string;
  /** Legal in tool names and unique, whatever the order of entries. */
  serverName: string;
  origin: 'file' | 'inline' | 'bundled';
  readOnly: boolean;
  /** Unexpanded. */
  entry: Entry;
  transport: Transport;
  scope: 'shared' | 'workspace';
  /** The entry's `projects`, absolute. Empty: every client sees the server. */
  projects: string[];
  /** What `cwd` is relative to, and its default. */
  baseDir: string;
  /** Why the entry cannot start. It fails alone. */
  problem?: Problem;
}

/** The definition of one entry that stands in no file, such as a form's draft. */
export function defineServer(_name: string, _entry: Entry, _baseDir: string): Definition {
  throw new Error('PENDING');
}
