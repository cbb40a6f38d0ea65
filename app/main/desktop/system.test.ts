import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createHome, type Home } from '../../../test/support/home';
import { parseFlags } from './flags';
import { loginItem } from './login-item';
import { proxyUrl } from './system-proxy';
import { terminalCommand, windowsShim } from './terminal-command';
import { hasUpdateFeed } from './updates';
import { fitInto } from './window-state';

let home: Home;
beforeEach(() => void (home = createHome()));
afterEach(() => home.remove());

const system = () => ({ getLoginItemSettings: vi.fn<any>(), setLoginItemSettings: vi.fn<any>() });
const installed = (platform: NodeJS.Platform) =>
  ({ platform, executable: home.path('app'), packageDir: home.path('resources/app.asar'), packaged: true }) as const;

test('flags pass among Chromium’s switches, and a bad one is named', () => {
  const flags = parseFlags(['.', '--no-sandbox', '--hidden', '--mcp-config=a.json', '--port', '0'], home.dir);
  expect(flags).toEqual({ hidden: true, file: home.path('a.json'), port: 0 });
  expect(() => parseFlags(['--port', '70000'], '/')).toThrow('not "70000"');
  expect(() => parseFlags(['--inline', '--hidden'], '/')).toThrow('--inline needs a value');
});

test('on Linux, start at login is an autostart entry that keeps an odd path whole', () => {
  const item = loginItem({ ...home.host, platform: 'linux' }, { command: '/my $apps/100%', args: [] }, system() as any);
  const entry = '.config/autostart/doforu-mcp.desktop';
  item.setEnabled(true);
  expect(home.read(entry)).toContain('Exec="/my \\\\$apps/100%%" "--hidden"\n');
  expect(item.isEnabled()).toBe(true);
  home.write(entry, `${home.read(entry)}Hidden=true\n`);
  expect(item.isEnabled()).toBe(false);
  item.setEnabled(false);
  expect(() => home.read(entry)).toThrow('ENOENT');
});

test.each([
  ['win32', { openAtLogin: true, path: 'app', args: ['--hidden'] }],
  ['darwin', { openAtLogin: true }],
] as const)('on %s, the system keeps the login item', (platform, settings) => {
  const items = system();
  loginItem({ ...home.host, platform }, { command: 'app', args: [] }, items as any).setEnabled(true);
  expect(items.setLoginItemSettings).toHaveBeenCalledWith(settings);
});

test.each([true, false])('on Windows, start at login follows Task Manager’s switch: %s', (enabled) => {
  const items = system();
  items.getLoginItemSettings.mockReturnValue({ openAtLogin: true, launchItems: [{ enabled }] });
  const item = loginItem({ ...home.host, platform: 'win32' }, { command: 'app', args: [] }, items as any);
  expect(item.isEnabled()).toBe(enabled);
});

test.skipIf(process.platform === 'win32')('the terminal command is linked, but never over another program', () => {
  home.write('.doforu/mcp/bin/doforu', '#!/bin/sh\n');
  const command = terminalCommand(home.host, installed('darwin'))!;
  const path = home.path('.local/bin/doforu');
  expect(command.state({})).toEqual({ path, installed: false, onPath: false });
  command.install();
  expect(command.state({ PATH: home.path('.local/bin') })).toEqual({ path, installed: true, onPath: true });

  home.remove();
  home.write('.local/bin/doforu', 'theirs');
  expect(() => command.install()).toThrow('already exists');
  expect(home.read('.local/bin/doforu')).toBe('theirs');
});

test('the Windows shim holds no user name', () => {
  const local = 'C:\\Users\\李\\AppData\\Local';
  expect(windowsShim(`${local}\\Microsoft\\WindowsApps`, `${local}\\Programs\\d\\doforu.cmd`)).toBe(
    '@"%~dp0..\\..\\Programs\\d\\doforu.cmd" %*\r\n',
  );
  expect(windowsShim(local, 'D:\\d\\doforu.cmd')).toBe('@"D:\\d\\doforu.cmd" %*\r\n');
});

test('updates need a feed, and on Linux an AppImage', () => {
  expect(hasUpdateFeed(installed('win32'))).toBe(false);
  home.write('resources/app-update.yml', 'provider: github');
  expect(hasUpdateFeed(installed('win32'))).toBe(true);
  expect(hasUpdateFeed(installed('linux'))).toBe(false);
  expect(hasUpdateFeed({ ...installed('linux'), appImage: '/a.AppImage' })).toBe(true);
});

test('the system’s first proxy is taken', () => {
  expect(proxyUrl('PROXY a:8080; DIRECT')).toBe('http://a:8080');
  expect(proxyUrl('SOCKS5 s:1;HTTPS b:443')).toBe('https://b:443');
  expect(proxyUrl('DIRECT; PROXY a:1')).toBeUndefined();
});

test('a window from a screen that is gone comes back into view', () => {
  const area = { x: 0, y: 30, width: 1280, height: 770 };
  expect(fitInto(area, { x: 3000, y: 0, width: 1000, height: 900 })).toEqual({ ...area, x: 280, width: 1000 });
});
