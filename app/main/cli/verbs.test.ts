import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCli, spawnCli } from '../../../test/support/cli';
import { scratchHome, serve } from '../../../test/support/doforu';
import { fixtureServer, quotingServer } from '../../../test/support/fixture-server';
import type { Home } from '../../../test/support/home';
import { startsIn } from '../../../test/support/pool';

const json = async (home: Home, ...args: string[]) => JSON.parse((await runCli(home, [...args, '--json'])).stdout);

test('with no file, doctor shows the bundled time server connected', async () => {
  const { code, stdout } = await runCli(scratchHome(), ['doctor', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({
    config: { source: 'default' },
    servers: [{ name: 'time', state: 'connected', tools: 2 }],
  });
  expect(code).toBe(0);
});

test('doctor names the cause of a failure and exits 1', async () => {
  const home = scratchHome({ good: fixtureServer(), bad: { command: 'no-such-program' } });
  const { code, stdout } = await runCli(home, ['doctor']);
  expect(stdout).toMatch(/good +connected/);
  expect(stdout).toMatch(/^bad: .*no-such-program/m);
  expect(code).toBe(1);
});

test('with no owner, a verb starts only the server that it needs', async () => {
  const home = scratchHome();
  const counted = (name: string) => fixtureServer(['--starts', home.path(name)]);
  home.writeServers({ a: counted('a'), b: counted('b') });

  expect((await json(home, 'status')).url).toBeUndefined();
  expect(existsSync(home.path('a'))).toBe(false);
  expect(await runCli(home, ['call', 'a', 'echo', '{"text":"hi"}'])).toMatchObject({ code: 0, stdout: 'hi\n' });
  expect((await runCli(home, ['tools', 'a'])).stdout).toMatch(/^a +echo/m);
  expect(existsSync(home.path('b'))).toBe(false);
});

test('with no owner, a failure is final, and comes with its evidence and the way to a fix', async () => {
  const home = scratchHome();
  const failing = fixtureServer(['--exit', '2', '--stderr', 'boom', '--starts', home.path('starts')]);
  home.writeServers({ dead: failing, 文件: { command: 'x', disabled: true } });
  expect((await runCli(home, ['call', 'dead', 'echo'])).stderr).toBe('The server exited with status 2.\n  | boom\n');
  expect(startsIn(home.path('starts'))).toHaveLength(1);

  const { stdout } = await runCli(home, ['--mcp-config', '.doforu/mcp.json', 'doctor']);
  expect(stdout).toContain('  dead  failed\n  文件  disabled\n');
  expect(stdout).toContain('Fix: Try again (doforu restart dead)');
});

test('an inline server is tagged, and no restart is offered for a fault in its text', async () => {
  const home = scratchHome({});
  const servers = [
    '{ name: code, command: !!js "run()" }',
    '{ name: line, command: sh -x }',
    '{ name: lost, command: no-such }',
  ];
  home.write('.doforu/mcp/inline.yml', `servers: [${servers.join()}]`);
  const { stdout } = await runCli(home, ['doctor']);
  expect(stdout).toMatch(/code \(inline\) +failed/);
  expect(stdout.match(/\[[\w-]+\]$|Fix: .*/gm)).toEqual([
    '[inline-code]',
    '[command-has-arguments]',
    '[command-not-found]',
    'Fix: Try again (doforu restart lost)',
  ]);
});

test('verbs act on the running owner', async () => {
  const home = scratchHome({ one: fixtureServer() });
  const { origin } = await serve(home);
  const pid = async () => (await runCli(home, ['call', 'one', 'pid'])).stdout;
  const states = async () => (await json(home, 'doctor')).servers.map(({ state }: { state: string }) => state);

  expect((await json(home, 'status')).url).toBe(`${origin}/mcp`);
  const first = await pid();
  expect(await pid()).toBe(first);
  expect((await runCli(home, ['restart', 'one'])).stdout).toContain('one is connected');
  const second = await pid();
  await runCli(home, ['reload']);
  expect(new Set([first, second, await pid()]).size).toBe(3);

  await runCli(home, ['disable', 'one']);
  expect(await states()).toEqual(['disabled']);
  await runCli(home, ['enable', 'one']);
  expect(await states()).toEqual(['connected']);
  await runCli(home, ['remove', 'one']);
  expect(await states()).toEqual([]);
});

test("another file than the owner's is opened beside it", async () => {
  const home = scratchHome({ mine: fixtureServer() });
  const { origin } = await serve(home);
  const other = home.write('other.json', { theirs: fixtureServer() });

  const beside = await json(home, 'doctor', '--mcp-config', other);
  expect(beside).toMatchObject({ config: { source: 'flag' }, servers: [{ name: 'theirs', state: 'connected' }] });
  expect(beside.url).toBeUndefined();
  expect((await json(home, 'status', '--mcp-config', '.doforu/mcp.json')).url).toBe(`${origin}/mcp`);
});

test('a slip in --mcp-config is reported, and no other file is edited or run in its place', async () => {
  const home = scratchHome({ one: fixtureServer() });
  const before = home.read('.doforu/mcp.json');
  const stderr = `--mcp-config names ${home.path('slip.json')}, which does not exist.\n`;
  for (const words of [['remove', 'one'], ['call', 'one', 'pid'], ['stdio']]) {
    expect(await runCli(home, [...words, '--mcp-config', 'slip.json'])).toEqual({ code: 1, stdout: '', stderr });
  }
  expect(home.read('.doforu/mcp.json')).toBe(before);
  expect((await json(home, 'status', '--mcp-config', 'slip.json')).config).toMatchObject({
    source: 'user',
    problems: [{ code: 'config-flag-missing' }],
  });
});

test('MCP_CONFIG_PATH leads to the owner when it names its file, or none', async () => {
  const home = scratchHome({});
  const { origin } = await serve(home);
  const status = (MCP_CONFIG_PATH: string) => runCli(home, ['status'], { env: { MCP_CONFIG_PATH } });
  expect((await status('~/.doforu/mcp.json')).stdout).toContain(origin);
  expect(await status('gone.json')).toMatchObject({
    stdout: expect.stringContaining(origin),
    stderr: expect.stringContaining('gone.json, which does not exist'),
  });
});

test.skipIf(process.platform === 'win32')("the owner takes MCP_CONFIG_PATH from the login shell's", async () => {
  const home = scratchHome({ usual: fixtureServer() });
  home.write('.profile', `export MCP_CONFIG_PATH=${home.write('work.json', { work: fixtureServer() })}\n`);
  await serve(home);
  expect(await json(home, 'doctor')).toMatchObject({ config: { source: 'env' }, servers: [{ name: 'work' }] });
  home.write('.profile', '');
  expect(await json(home, 'reload')).toMatchObject({ config: { source: 'user' }, servers: [{ name: 'usual' }] });
});

test("in a project, a verb does not act on another project's file that the owner runs", async () => {
  const home = scratchHome();
  for (const project of ['a', 'b']) home.write(`${project}/mcp.json`, { db: fixtureServer() });
  await serve(home, ['--yes'], { cwd: home.path('a') });
  await runCli(home, ['tools', '--yes'], { cwd: home.path('b') });
  await runCli(home, ['remove', 'db'], { cwd: home.path('b') });
  expect(['a', 'b'].map((project) => 'db' in JSON.parse(home.read(`${project}/mcp.json`)))).toEqual([true, false]);
});

test("logs -f follows, and a server's text cannot drive the terminal", async () => {
  const home = scratchHome({ one: fixtureServer() });
  await serve(home);
  const following = spawnCli(home, ['logs', 'one', '-f']);
  await following.printed(/connected/);
  const hostile = JSON.stringify({ text: '\u001b]0;title\u0007\u001b[31mred\u001b[0m\b!\n' });
  await runCli(home, ['call', 'one', 'print', '-'], { input: hostile });
  await following.printed(/red!/);
  expect((await following.stop()).stdout).not.toContain('\u001b');
  expect((await runCli(home, ['call', 'one', 'echo', hostile])).stdout).toBe('red!\n\n');
});

test('a file in the working directory runs only once it is approved', async () => {
  const home = scratchHome();
  home.write('project/mcp.json', { cloned: fixtureServer(['--starts', home.path('ran')]) });
  const cwd = home.path('project');

  expect(await runCli(home, ['doctor'], { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
  expect(existsSync(home.path('ran'))).toBe(false);
  expect((await runCli(home, ['doctor', '--yes'], { cwd })).code).toBe(0);
  expect((await runCli(home, ['doctor'], { cwd })).stdout).toMatch(/cloned +connected/);
});

test('failOnStartupError ends serve', async () => {
  const home = scratchHome({
    vital: fixtureServer(['--exit', '3'], { failOnStartupError: true }),
    other: fixtureServer(),
  });
  const { code, stderr } = await runCli(home, ['serve', '--port', '0']);
  expect(stderr).toMatch(/^vital: /m);
  expect(code).toBe(1);
});

test('mistakes are named, without echoing the arguments', async () => {
  const home = scratchHome({ one: fixtureServer() });
  const badJson = await runCli(home, ['call', 'one', 'echo', '{key: hunter2}']);
  expect(badJson.stderr).toContain('must be a JSON object');
  expect(badJson.stderr).not.toContain('hunter2');
  expect(await runCli(home, ['logs', 'two'])).toMatchObject({ code: 1, stderr: 'There is no server named "two".\n' });
  expect((await runCli(home, ['staus'])).stderr).toContain('Did you mean status?');
});

test('a server that is unknown because its file is broken or not approved says so', async () => {
  const home = scratchHome();
  const file = home.write('project/mcp.json', { one: fixtureServer() });
  const logs = async () => (await runCli(home, ['logs', 'one'], { cwd: home.path('project') })).stderr;
  expect(await logs()).toContain(`${file} are not approved`);
  home.write('.doforu/mcp.json', '{ "one": { "command" "x" } }');
  expect(await logs()).toMatch(/line 1, column \d+/i);
});

test('call keeps the digits of a 64-bit integer, with and without an owner', async () => {
  const home = scratchHome({ a: quotingServer });
  const call = async () => (await runCli(home, ['call', 'a', 'quote', '{"id":1234567890123456789}'])).stdout;
  expect(await call()).toContain('{"id":1234567890123456789}');
  await serve(home);
  expect(await call()).toContain('{"id":1234567890123456789}');
});
