import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { expect, test } from 'vitest';
import { scratchHome } from '../../../../test/support/doforu';
import type { Home } from '../../../../test/support/home';
import { listBackups, readBackup } from './backups';
import { MEGABYTE } from './text';
import { updateFile } from './write';

const onWindows = process.platform === 'win32';
const update = (home: Home, name: string, change: (text?: string) => string) =>
  updateFile({ home: home.dir, path: home.path(name), limitBytes: MEGABYTE }, change);
const modeOf = (path: string) => statSync(path).mode & 0o777;

test.skipIf(onWindows)('writes through a link, keeps the mode and leaves a private backup', async () => {
  const home = scratchHome();
  chmodSync(home.write('dotfiles/real', 'old'), 0o664);
  symlinkSync('dotfiles/real', home.path('link'));
  await update(home, 'link', (text) => `${text}, new`);

  expect(lstatSync(home.path('link')).isSymbolicLink()).toBe(true);
  expect(home.read('dotfiles/real')).toBe('old, new');
  expect(modeOf(home.path('dotfiles/real'))).toBe(0o664);
  expect(readdirSync(home.path('dotfiles'))).toEqual(['real']);
  expect(readBackup(home.dir, home.path('link'), listBackups(home.dir, home.path('link'))[0]!.id)).toBe('old');
  expect(modeOf(home.path('.doforu/mcp'))).toBe(0o700);
});

test.skipIf(onWindows)('a new file is private, even behind a link that leads nowhere yet', async () => {
  const home = scratchHome();
  symlinkSync('later/real', home.path('link'));
  await update(home, 'link', () => 'new');
  expect(home.read('later/real')).toBe('new');
  expect(modeOf(home.path('later/real'))).toBe(0o600);
});

test('a file that is read-only, not UTF-8, too large or a folder is refused and stays', async () => {
  const home = scratchHome();
  chmodSync(home.write('locked', 'old'), 0o444);
  writeFileSync(home.path('utf16'), Buffer.from('\uFEFF{}', 'utf16le'));
  home.write('small', 'old');
  mkdirSync(home.path('folder'));
  await expect(update(home, 'locked', () => 'new')).rejects.toThrow('read-only');
  await expect(update(home, 'utf16', () => 'new')).rejects.toThrow('not UTF-8');
  await expect(update(home, 'small', () => 'x'.repeat(MEGABYTE + 1))).rejects.toThrow('limit of 1 MB');
  await expect(update(home, 'folder', () => 'new')).rejects.toThrow('not a file');
  expect([home.read('locked'), home.read('small')]).toEqual(['old', 'old']);
});

test('an editor’s save in the middle of ours is not lost', async () => {
  const home = scratchHome();
  home.write('file', 'old');
  await update(home, 'file', (text) => {
    if (text === 'old') home.write('file', 'old, theirs');
    return `${text}, ours`;
  });
  expect(home.read('file')).toBe('old, theirs, ours');
});

test('writes made at once all land, and the history keeps the last fifty', async () => {
  const home = scratchHome();
  await Promise.all(Array.from({ length: 55 }, () => update(home, 'file', (text = '') => `${text}x`)));
  expect(home.read('file')).toHaveLength(55);
  expect(listBackups(home.dir, home.path('file')).map(({ bytes }) => bytes)).toEqual(
    Array.from({ length: 50 }, (_, index) => 54 - index),
  );
  expect(readdirSync(home.path('.doforu/mcp/locks'))).toEqual([]);
});

test('a backup’s id cannot name another file', async () => {
  const home = scratchHome();
  home.write('file', 'old');
  await update(home, 'file', () => 'new');
  expect(existsSync(home.path('.doforu/mcp/backups'))).toBe(true);
  expect(() => readBackup(home.dir, home.path('file'), '../../../../file')).toThrow('no longer exists');
});
