import { statSync } from 'node:fs';
import { resolve, win32 } from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import type { Entry } from '../../contract/entry';

const LAUNCHER =
  /[\\/]bin[\\/](?:node|npx|npm|pnpm|bunx?|deno|uvx?|pipx|python[\d.]*|docker|podman|java|dotnet|go|env|(?:ba|z)?sh)$/;
const PROGRAM_FILE = /\.(?:exe|cmd|bat|com|sh|py|[cm]?js)$/i;
const STARTS_ARGUMENT = /^(?:--?\w|[/@"'$]|[~.]{1,2}[\\/]|[A-Za-z]:[\\/]|\w+:\/\/)/;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** The words of a command line. A path keeps its spaces up to where something shows that it has ended. */
function splitWords(line: string, isFile: (path: string) => boolean): string[] {
  const [first = ''] = line.split(/\s/);
  if (!/[\\/]/.test(first) || /^["']/.test(first) || ASSIGNMENT.test(first)) return parseArgsStringToArgv(line);
  for (const { 0: gap, index } of line.matchAll(/\s+/g)) {
    const [program, rest] = [line.slice(0, index), line.slice(index + gap.length)];
    if (isFile(program) || LAUNCHER.test(program) || PROGRAM_FILE.test(program) || STARTS_ARGUMENT.test(rest)) {
      return [program, ...parseArgsStringToArgv(rest)];
    }
  }
  return [line];
}

/** Splits a whole command line in `command`, unless a file has that name. */
export function splitCommand(entry: Entry, home: string, folder = home): Entry {
  const line = entry.command?.trim();
  const isFile = (path: string): boolean => {
    try {
      return statSync(
        resolve(
          folder,
          entry.cwd ?? '',
          path.replace(/^(?:~|\$\{HOME\})/, () => home),
        ),
      ).isFile();
    } catch {
      return false;
    }
  };
  if (!line || !/\s/.test(entry.command!) || isFile(entry.command!)) return entry;
  const words = splitWords(line, isFile);
  const start = Math.max(
    words.findIndex((word) => !ASSIGNMENT.test(word)),
    0,
  );
  const assigned = words.slice(0, start).map((word) => ASSIGNMENT.exec(word)!.slice(1));
  const args = [...words.slice(start + 1), ...(entry.args ?? [])];
  return {
    ...entry,
    command: words[start],
    ...(args.length > 0 && { args }),
    ...(start > 0 && { env: { ...entry.env, ...Object.fromEntries(assigned) } }),
  };
}

const DOCKER_SWITCH =
  /^(?:-[ditPq]+|--(?:rm|init|interactive|tty|detach|privileged|read-only|quiet|publish-all|no-healthcheck|oom-kill-disable|sig-proxy|use-api-socket))$/;

/** The variables that `docker run -e NAME` takes from its own environment. */
export function inheritedNames({ command = '', args = [] }: Entry): string[] {
  const words = [command, ...args];
  const program = words.findIndex((word) => /^(?:docker|podman|nerdctl)(?:\.exe)?$/i.test(win32.basename(word)));
  const verb = words.findIndex((word, index) => index > program && (word === 'run' || word === 'exec'));
  if (program < 0 || verb < 0) return [];
  const names: string[] = [];
  // What follows the image belongs to the server.
  for (let index = verb + 1; words[index]?.startsWith('-'); index++) {
    const word = words[index]!;
    const [, attached] = /^(?:--env=|-[dit]*e=?)(.+)$/s.exec(word) ?? [];
    if (attached) names.push(attached);
    else if (/^(?:--env|-[dit]*e)$/.test(word)) names.push(words[++index] ?? '');
    else if (/^(?:-\w|--[\w-]+)$/.test(word) && !DOCKER_SWITCH.test(word)) index++;
  }
  return names.filter((name) => /^[A-Za-z_]\w*$/.test(name));
}
