import type { Entry } from '../../contract/entry';
import { MEGABYTE, readText } from '../files/text';
import { dataPath } from '../host';
import { writePrivateFile } from '../private-file';
import type { KeyPath } from './raw';

/** Where one of Doforu's servers stood in a client, and how it was written there. */
export interface Origin {
  server: string;
  /** Doforu's entry at the time. While it is still the same, `raw` is what the client gets back. */
  entry: Entry;
  path: string;
  project?: string;
  at: KeyPath;
  name: string;
  raw: unknown;
}

export interface WrittenFile {
  path: string;
  /** Absent when the write created the file. */
  backupId?: string;
  /** Of the text that was written. */
  digest: string;
  /** Each with the digest of its new value. */
  entries: { at: KeyPath; name: string; digest: string }[];
}

/** What Doforu remembers of one client. */
export interface Journal {
  origins: Origin[];
  /** Oldest first. */
  writes: { time: number; files: WrittenFile[] }[];
}

const pathOf = (home: string, client: string): string => dataPath(home, 'clients', `${client}.json`);

export function readJournal(home: string, client: string): Journal {
  try {
    return { origins: [], writes: [], ...JSON.parse(readText(pathOf(home, client), 64 * MEGABYTE) ?? '{}') };
  } catch {
    // Without it, disconnecting translates every entry afresh, and the backups are still there.
    return { origins: [], writes: [] };
  }
}

export function updateJournal(home: string, client: string, change: (journal: Journal) => Partial<Journal>): void {
  const journal = readJournal(home, client);
  const next = { ...journal, ...change(journal) };
  const text = JSON.stringify(next, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value));
  writePrivateFile(pathOf(home, client), text);
}
