import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fail, ProblemError } from '../../contract/problems';

export const MEGABYTE = 1024 * 1024;

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** A short fingerprint, for versions and file names. */
export const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

export function checkSize(path: string, bytes: number, limitBytes: number): void {
  if (bytes > limitBytes) fail('file-too-large', { path, limit: `${limitBytes / MEGABYTE} MB` });
}

function checkFile(path: string, limitBytes: number): void {
  const stats = statSync(path);
  if (!stats.isFile()) fail('not-a-file', { path });
  checkSize(path, stats.size, limitBytes);
}

// A guessed character would be written back into the user's file.
const checkUtf8 = (path: string, bytes: Buffer): Buffer => (isUtf8(bytes) ? bytes : fail('file-not-utf8', { path }));

function unlessMissing(path: string, error: unknown): undefined {
  if (error instanceof ProblemError) throw error;
  const code = errorCode(error);
  if (code !== 'ENOENT' && code !== 'ENOTDIR') fail('file-unreadable', { path, detail: code ?? String(error) });
}

/** A UTF-8 file's text, with its BOM if it has one. `undefined` when there is no such file. */
export function readText(path: string, limitBytes: number): string | undefined {
  try {
    checkFile(path, limitBytes);
    return checkUtf8(path, readFileSync(path)).toString();
  } catch (error) {
    return unlessMissing(path, error);
  }
}

/** `readText` for a file that may be too large to decode without holding everything up. */
export async function readBytes(path: string, limitBytes: number): Promise<Buffer | undefined> {
  try {
    checkFile(path, limitBytes);
    return checkUtf8(path, await readFile(path));
  } catch (error) {
    return unlessMissing(path, error);
  }
}
