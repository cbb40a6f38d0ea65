import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';

export function isFile(...path: string[]): boolean {
  try {
    return statSync(resolve(...path)).isFile();
  } catch {
    return false;
  }
}

const identity = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));

export const sameFile = (a: string, b: string): boolean => identity(a) === identity(b);

/** `npx` for `C:\nodejs\npx.cmd`, on any system. */
export const programName = (command: string): string =>
  command.replace(/^.*[\\/]/s, '').replace(/\.(?:exe|cmd|bat)$/i, '');
