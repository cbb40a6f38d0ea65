import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { createHome } from '../../../../test/support/home';
import { describeInstallation, selfProgram } from './installation';
import { keepLauncher, launcherScript } from './launcher';

test('an AppImage is ours only when we run from its mount', () => {
  const env = { APPIMAGE: '/a.AppImage', APPDIR: '/tmp/.mount_a' };
  const at = (executable: string) => describeInstallation({ platform: 'linux', executable, packageDir: 'x.asar' }, env);
  expect(at('/tmp/.mount_a/doforu-mcp').appImage).toBe('/a.AppImage');
  expect(at('/opt/doforu-mcp/doforu-mcp').appImage).toBeUndefined();
});

test('clients get a command that Windows can spawn, and a Node that outlives a Homebrew upgrade', () => {
  const self = (platform: NodeJS.Platform, packageDir: string, node = '') =>
    selfProgram(describeInstallation({ platform, executable: node, packageDir }, {}), '/home', {}, node);
  expect(self('win32', 'C:\\My Apps\\resources\\app.asar')).toEqual({
    command: 'C:\\Windows\\System32\\cmd.exe',
    args: ['/d', '/c', 'call', 'C:\\My Apps\\resources\\bin\\doforu.cmd'],
  });
  expect(self('darwin', '/p', '/opt/homebrew/Cellar/node@24/24.1.0/bin/node')).toEqual({
    command: '/opt/homebrew/opt/node@24/bin/node',
    args: ['/p/out/main/cli.cjs'],
  });
});

test.skipIf(process.platform === 'win32')('the launcher follows the app, and keeps paths and arguments whole', () => {
  const home = createHome();
  onTestFinished(home.remove);
  const cli = home.write(`it's $HOME/cli.cjs`, 'console.log(process.env.ELECTRON_RUN_AS_NODE, process.argv[2])');
  const launcher = home.path('bin/doforu');
  keepLauncher(launcher, launcherScript({ executable: '/gone', cli }));
  keepLauncher(launcher, launcherScript({ executable: process.execPath, cli }));
  expect(execFileSync(launcher, ['a "b" $c'], { encoding: 'utf8' })).toBe('1 a "b" $c\n');
});
