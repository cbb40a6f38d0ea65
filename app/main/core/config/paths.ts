import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join, normalize, resolve } from 'node:path';
import type { Env } from '../host';

export const expandHome = (path: string, home: string): string =>
  /^~(?:$|[\\/])/.test(path) ? home + path.slice(1) : path;

/** Windows ignores the case of a variable's name. */
export function variable(env: Env, name: string, platform: NodeJS.Platform): string | undefined {
  if (Object.hasOwn(env, name)) return env[name];
  if (platform !== 'win32') return undefined;
  return Object.entries(env).find(([key]) => key.toUpperCase() === name.toUpperCase())?.[1];
}

function looksLikePath(arg: string): boolean {
  if (/^-|^[a-z][\w+.-]+:\/\/|^\.\.?[\\/]?$/i.test(arg)) return false;
  return /[\\/]|\.\w+$/.test(arg);
}

/** An argument that names something under `backendDir` becomes absolute, unless the server's own folder holds it. */
export function resolveArgument(arg: string, backendDir: string, cwd: string): string {
  if (!looksLikePath(arg)) return arg;
  if (!isAbsolute(arg) && existsSync(resolve(cwd, arg))) return arg;
  const path = isAbsolute(arg) ? normalize(arg) : join(backendDir, arg);
  return existsSync(path) ? path : arg;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The file that a command names, executable or not. */
export function findProgram(command: string, cwd: string, env: Env, platform: NodeJS.Platform): string | undefined {
  const windows = platform === 'win32';
  const extensions = windows ? ['', ...(variable(env, 'PATHEXT', platform) ?? '.EXE;.CMD').split(';')] : [''];
  const folders = /[\\/]/.test(command) ? [''] : (variable(env, 'PATH', platform) ?? '').split(windows ? ';' : ':');
  return folders.flatMap((folder) => extensions.map((end) => resolve(cwd, folder, command + end))).find(isFile);
}
