import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

// An AppImage is mounted somewhere new on each run, so only the running process knows where the script is. Its entry
// point puts `--no-sandbox`, which Node refuses, in front of the arguments unless one of them is that already.
const fromAppImage = `require(process.argv[1] = process.resourcesPath + "/app.asar/out/main/cli.cjs")`;

/** A shell script that runs the command line on the installed app's own runtime. */
export function launcherScript(app: { appImage: string } | { executable: string; cli: string }): string {
  const words =
    'appImage' in app ? [app.appImage, '-e', fromAppImage, '--', '--no-sandbox'] : [app.executable, app.cli];
  return [
    '#!/bin/sh',
    '# Doforu MCP rewrites this file when the app moves.',
    `ELECTRON_RUN_AS_NODE=1 exec ${words.map(quote).join(' ')} "$@"`,
    '',
  ].join('\n');
}

export function keepLauncher(path: string, script: string): void {
  if (existsSync(path) && readFileSync(path, 'utf8') === script) return;
  // Clients start several bridges at once, and none may meet half a script.
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, script);
  chmodSync(draft, 0o700);
  renameSync(draft, path);
}
