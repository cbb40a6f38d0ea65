import type { Change, ConfigState } from '../../contract/commands/config';
import type { Entry } from '../../contract/entry';
import type { Host } from '../host';
import type { SettingsStore } from '../settings';
import type { Definition } from './definition';

export interface ConfigOptions {
  /** `--mcp-config`, absolute. */
  file?: string;
  /** `--inline`, absolute. */
  inline?: string;
  /** Absent for a start that the user did not type, which never looks in the working directory. */
  cwd?: string;
  /** Follow edits made outside Doforu. */
  watch?: boolean;
}

/** Name to new entry; `null` removes it. */
export type EntryEdits = Map<string, Entry | null>;

/** The source of truth: finds, reads, watches and edits `mcp.json`. */
export interface Config {
  readonly state: ConfigState;
  readonly definitions: Definition[];
  /** Finds and reads the files again. */
  load(): Promise<void>;
  /** `plan` sees the file's entries as just read again. The definitions are current when this resolves. */
  edit(plan: (entries: Map<string, Entry>) => EntryEdits): Promise<Change>;
  /** The unified diff that `edit` would make. */
  preview(plan: (entries: Map<string, Entry>) => EntryEdits): Promise<string>;
  close(): Promise<void>;
}

/** `onChange` is called after every load, the first included. Nothing is read until `load`. */
export function createConfig(
  _options: ConfigOptions & { host: Host; settings: SettingsStore; onChange: () => void },
): Config {
  throw new Error('PENDING');
}
