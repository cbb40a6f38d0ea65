// For files of many megabytes. Each step takes one slice, and lets the gateway answer before the next.
import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { MEGABYTE } from './text';

async function* slicesOf(pieces: Buffer[]): AsyncGenerator<Buffer> {
  let passed = 0;
  for (const piece of pieces) {
    for (let start = 0; start < piece.length; start += MEGABYTE) {
      const slice = piece.subarray(start, start + MEGABYTE);
      yield slice;
      passed += slice.length;
      if (passed >= MEGABYTE) passed = await yieldTurn(0);
    }
  }
}

export async function digestBytes(bytes: Buffer): Promise<string> {
  const hash = createHash('sha256');
  for await (const slice of slicesOf([bytes])) hash.update(slice);
  return hash.digest('hex');
}

export async function joinBytes(pieces: Buffer[]): Promise<Buffer> {
  const joined = Buffer.alloc(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for await (const slice of slicesOf(pieces)) at += slice.copy(joined, at);
  return joined;
}

export const sameBytes = (a?: Buffer, b?: Buffer): boolean => (a && b ? a.equals(b) : a === b);

/** Changes whenever the file does. Empty when there is no such file. */
export function stampOf(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeNs}` : '';
}

/** Whether the file has exactly those bytes at the moment of the answer. `undefined` stands for no file. */
export async function holdsBytes(path: string, bytes: Buffer | undefined): Promise<boolean> {
  const stamp = stampOf(path);
  if (!stamp || !bytes) return !stamp && !bytes;
  let at = 0;
  for await (const slice of createReadStream(path, { highWaterMark: MEGABYTE }) as AsyncIterable<Buffer>) {
    if (!slice.equals(bytes.subarray(at, (at += slice.length)))) return false;
  }
  return at === bytes.length && stampOf(path) === stamp;
}
