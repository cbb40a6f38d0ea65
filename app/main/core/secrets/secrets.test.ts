import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCli } from '../../../../test/support/cli';
import { scratchHome, serve } from '../../../../test/support/doforu';
import { fixtureServer } from '../../../../test/support/fixture-server';
import type { Home } from '../../../../test/support/home';
import { findPlainKeys, placeOf } from './plain-keys';

const isLinux = process.platform === 'linux';
const hasKeyring =
  isLinux && ['dbus-run-session', 'gnome-keyring-daemon'].every((name) => !spawnSync(name, ['--version']).error);

/** Gives the home a session bus of its own, with an unlocked GNOME Keyring on it. */
async function startKeyring(home: Home) {
  const script = `
    printf test | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
    until dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner \
      string:org.freedesktop.secrets >/dev/null; do sleep 0.02; done
    echo "$DBUS_SESSION_BUS_ADDRESS"
    read -r _
    kill $!`;
  const env = { ...home.env, XDG_RUNTIME_DIR: home.dir };
  const session = spawn('dbus-run-session', ['--', 'sh', '-c', script], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  onTestFinished(() => void session.stdin.end());
  home.env.DBUS_SESSION_BUS_ADDRESS = String(await once(session.stdout, 'data')).trim();
}

async function startOwner(home: Home) {
  const { origin, apiToken } = await serve(home);
  return async (command: string, input = {}): Promise<any> => {
    const headers = { authorization: `Bearer ${apiToken}`, 'content-type': 'application/json' };
    const response = await fetch(`${origin}/api/mcp/${command}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(input),
    });
    const { value, problem }: any = await response.json();
    return problem ?? value;
  };
}

const filesWith = (home: Home, text: string) =>
  readdirSync(home.path('.doforu'), { recursive: true, withFileTypes: true })
    .map((file) => file.isFile() && join(file.parentPath, file.name))
    .filter((path) => path && readFileSync(path, 'utf8').includes(text));

describe.skipIf(!hasKeyring)('with a real Secret Service', () => {
  test('a missing secret is asked for, and storing it starts the server', async () => {
    const home = scratchHome({ s: fixtureServer([], { env: { VALUE: '${secret:my.key}' } }) });
    await startKeyring(home);
    const api = await startOwner(home);
    expect((await api('doctor')).servers).toMatchObject([
      { state: 'needs-input', problem: { code: 'missing-secret' } },
    ]);

    expect(await runCli(home, ['secret', 'set', 'my.key'], { input: 'planted-välue\n' })).toMatchObject({ code: 0 });
    expect((await runCli(home, ['call', 's', 'env'])).stdout).toContain('"VALUE":"planted-välue"');
    await runCli(home, ['call', 's', 'print', '{"text":"leak planted-välue\\n"}']);
    await expect.poll(async () => JSON.stringify(await api('readLogs', { name: 's' }))).toContain('leak');
    const shown = [await api('readLogs', { name: 's' }), await api('snapshot'), await api('report', { name: 's' })];
    expect(JSON.stringify(shown)).not.toContain('planted');
    expect(filesWith(home, 'planted')).toEqual([]);

    expect(JSON.parse((await runCli(home, ['secret', 'list', '--json'])).stdout)).toEqual({ names: ['my.key'] });
    expect(await runCli(home, ['secret', 'remove', 'my.key'])).toMatchObject({ code: 0 });
    expect(JSON.stringify(await api('removeSecret', { name: 'my.key' }))).toContain('secret-unknown');
    expect(JSON.stringify(await api('setSecret', { name: 'oauth.key', value: 'x' }))).toContain('secret-name-reserved');
  });

  test('plain keys move there, and the server gets what it got before', async () => {
    const home = scratchHome({ asks: fixtureServer(['${WANTED}']) });
    await startKeyring(home);
    const api = await startOwner(home);
    await api('setSecret', { name: 's.API_KEY', value: 'another’s' });
    const env = { API_KEY: '$$PLANTED-1', DB: 'postgres://me:planted-2@db/x' };
    await api('saveServer', { name: 's', entry: fixtureServer(['--token', 'planted-3'], { env }), moveSecrets: true });
    await api('setValue', { name: 'asks', valueName: 'WANTED', value: 'planted-4', store: 'keychain' });

    expect(JSON.parse(home.read('.doforu/mcp.json')).mcpServers.s.env).toEqual({
      API_KEY: '${secret:s.API_KEY-2}',
      DB: 'postgres://me:${secret:s.DB}@db/x',
    });
    const ask = async (name: string, tool: string) => JSON.parse((await runCli(home, ['call', name, tool])).stdout);
    expect(await ask('s', 'env')).toMatchObject({ ...env, API_KEY: '$PLANTED-1' });
    expect([await ask('s', 'args'), await ask('asks', 'args')]).toEqual([['--token', 'planted-3'], ['planted-4']]);
    expect(filesWith(home, 'planted')).toEqual([]);
  });
});

test.skipIf(!isLinux)('with no keychain it says so, and stores nothing elsewhere', async () => {
  const home = scratchHome({ s: fixtureServer([], { env: { VALUE: '${secret:key}' } }) });
  home.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${home.path('no-bus')}`;
  const api = await startOwner(home);
  expect(await runCli(home, ['secret', 'set', 'key'], { input: 'planted' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('There is no keychain'),
  });
  const entry = { command: 'x', env: { API_KEY: 'planted' } };
  expect(JSON.stringify(await api('saveServer', { name: 'new', entry, moveSecrets: true }))).toContain(
    'keychain-no-service',
  );
  expect((await api('doctor')).servers).toMatchObject([{ problem: { code: 'keychain-no-service' } }]);
  expect(filesWith(home, 'planted')).toEqual([]);
});

test('a value given as an argument is refused and not repeated', async () => {
  const { code, stderr } = await runCli(scratchHome(), ['secret', 'set', 'key', 'planted']);
  expect(code).not.toBe(0);
  expect(stderr).not.toContain('planted');
});

test('references, placeholders, paths and settings are no plain keys', () => {
  const env = {
    A_KEY: 'real-value',
    B_KEY: '${B}',
    C_KEY: '<YOUR_KEY>',
    SSH_KEY: '~/.ssh/id',
    CREDENTIALS: '/etc/account.json',
    AUTH: 'true',
    MODE: 'verbose',
  };
  const entry = {
    args: ['--api-key=real-value'],
    env,
    url: 'https://h/?token=real-value',
    headers: { Authorization: 'Bearer real-value' },
  };
  expect(findPlainKeys(entry).map(placeOf)).toEqual(['url', 'args.0', 'env.A_KEY', 'headers.Authorization']);
});
