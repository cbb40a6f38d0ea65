import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { fail, ProblemError } from '../../contract/problems';

export const MEGABYTE = 1024 * 1024;

// Fatal, because a guessed character would be written back into the user's file.
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** A short fingerprint, for versions and file names. */
export const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

export function checkSize(path: string, bytes: number, limitBytes: number): void {
  if (bytes > limitBytes) fail('file-too-large', { path, limit: `${limitBytes / MEGABYTE} MB` });
}

/** A UTF-8 file's text, with its BOM if it has one. `undefined` when there is no such file. */
export function readText(path: string, limitBytes: number): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) fail('not-a-file', { path });
    checkSize(path, stats.size, limitBytes);
    return utf8.decode(readFileSync(path));
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    const code = errorCode(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') fail('file-not-utf8', { path });
    fail('file-unreadable', { path, detail: code ?? String(error) });
  }
}
