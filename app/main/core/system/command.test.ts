import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findCommand, toSpawnable, type CommandContext } from './command';

const files = [
  'C:\\Program Files\\nodejs\\npx',
  'C:\\Program Files\\nodejs\\npx.cmd',
  'C:\\uv\\uvx.exe',
  'C:\\repo\\npx.exe',
  'C:\\repo\\bin\\run.bat',
];
const windows: CommandContext = {
  platform: 'win32',
  cwd: 'C:\\repo',
  env: { Path: 'C:\\uv;;"C:\\Program Files\\nodejs"', PATHEXT: '.COM;.EXE;.BAT;.CMD;.JS' },
  isProgram: (path) => files.includes(path),
};

/** How a C program, Node included, splits its command line. */
function splitAsProgram(line: string) {
  const args: string[] = [];
  let [quoted, current] = [false, undefined as string | undefined];
  for (let at = 0; at < line.length;) {
    const [run, slashes] = /^(\\*)"/.exec(line.slice(at)) ?? [];
    if (run) {
      at += run.length;
      current = (current ?? '') + '\\'.repeat(slashes!.length >> 1);
      if (slashes!.length % 2 === 1) current += '"';
      else if (quoted && line[at] === '"') current += line[at++];
      else quoted = !quoted;
    } else if (line[at] === ' ' && !quoted) {
      if (current !== undefined) args.push(current);
      [current, at] = [undefined, at + 1];
    } else current = (current ?? '') + line[at++];
  }
  return current === undefined ? args : [...args, current];
}

describe('on Windows', () => {
  test.each([
    ['npx', 'C:\\Program Files\\nodejs\\npx.cmd'],
    ['npx.cmd', 'C:\\Program Files\\nodejs\\npx.cmd'],
    ['uvx', 'C:\\uv\\uvx.exe'],
    ['bin/run', 'C:\\repo\\bin\\run.bat'],
    ['docker', undefined],
  ])('%s is %s', (command, file) => {
    expect(findCommand(command, windows)).toBe(file);
  });

  test('a program is started with no shell', () => {
    expect(toSpawnable('uvx', ['a&b'], windows)).toEqual({ command: 'C:\\uv\\uvx.exe', args: ['a&b'] });
  });

  test('a shim gets a password and a folder with a space whole', () => {
    expect(toSpawnable('npx', ['a^b&c', 'C:\\Team Notes\\', '%PATH%'], windows)).toEqual({
      command: 'C:\\Windows\\System32\\cmd.exe',
      args: [
        '/d',
        '/e:on',
        '/v:off',
        '/s',
        '/c',
        String.raw`""C:\Program Files\nodejs\npx.cmd" "a^b&c" "C:\Team Notes\\" "%%cd:~,%PATH%%cd:~,%""`,
      ],
      windowsVerbatimArguments: true,
    });
  });

  test('any argument passes a shim unchanged, with nothing outside quotes for cmd.exe to act on', () => {
    const argument = fc.string({ unit: fc.constantFrom(...'a \\"^&|<>%!()名'.split('')) });
    fc.assert(
      fc.property(fc.array(argument), (args) => {
        const line = toSpawnable('npx', args, windows).args.at(-1)!.slice(1, -1);
        expect(line.replace(/"[^"]*"/g, '')).toMatch(/^ *$/);
        expect(splitAsProgram(line.replaceAll('%%cd:~,%', '%')).slice(1)).toEqual(args);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test('a line break, which would end the command, is refused', () => {
    expect(() => toSpawnable('npx', ['a\nb'], windows)).toThrow('line break');
  });
});

test('on macOS, a path with a space is one program', () => {
  const path = '/Applications/My App.app/Contents/MacOS/server';
  const context: CommandContext = {
    platform: 'darwin',
    cwd: '/',
    env: { PATH: '/bin' },
    isProgram: (file) => file === path,
  };
  expect(findCommand(path, context)).toBe(path);
  expect(toSpawnable(path, ['a b'], context)).toEqual({ command: path, args: ['a b'] });
});
