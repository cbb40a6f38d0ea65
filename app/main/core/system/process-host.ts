import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Host } from '../host';

/** The package's folder: this code runs from a chunk in `out/main`. */
const packageDir = (): string => join(import.meta.dirname, '..', '..');

export const rendererDir = (): string => join(packageDir(), 'out', 'renderer');

/** The machine as the built program finds it. */
export function processHost(): Host {
  const runtime = { command: process.execPath, args: [] };
  return {
    home: homedir(),
    platform: process.platform,
    env: process.env,
    backendDir: packageDir(),
    runtime,
    self: { ...runtime, args: [join(packageDir(), 'out', 'main', 'cli.cjs')] },
  };
}
