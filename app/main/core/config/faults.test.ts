import { execFile } from 'node:child_process';
import { readdirSync, watch } from 'node:fs';
import { expect, test } from 'vitest';
import { runCli, spawnCli } from '../../../../test/support/cli';
import { openCore, scratchHome } from '../../../../test/support/doforu';
import { cliPath } from '../../../../test/support/home';

const FILE = '.doforu/mcp.json';
const onWindows = process.platform === 'win32';

test('edits made at once by several processes lose nothing', async () => {
  const names = ['a', 'b', 'c'];
  const home = scratchHome(Object.fromEntries(names.map((name) => [name, { command: name }])));
  const { call } = await openCore(home, { onDemand: true });
  let running = true;
  const others = Promise.all(names.map((name) => runCli(home, ['disable', name]))).finally(() => (running = false));
  let added = 0;
  while (running && added < 900) await call('saveServer', { name: `added${added++}`, entry: { command: 'x' } });

  expect((await others).map(({ stderr }) => stderr)).toEqual(['', '', '']);
  const { mcpServers } = JSON.parse(home.read(FILE));
  expect(Object.keys(mcpServers)).toHaveLength(names.length + added);
  expect(names.map((name) => mcpServers[name].disabled)).toEqual([true, true, true]);
});

test.skipIf(onWindows)('a writer killed in the middle leaves a whole file and no lock', async () => {
  const home = scratchHome({ a: { command: 'a', note: 'x'.repeat(2_000_000) } });
  const writer = spawnCli(home, ['disable', 'a']);
  const watcher = watch(home.path('.doforu'), (_, name) => name?.endsWith('-tmp') && writer.child.kill('SIGKILL'));
  await writer.done;
  watcher.close();
  expect(JSON.parse(home.read(FILE)).mcpServers.a.note).toHaveLength(2_000_000);

  const { call } = await openCore(home, { onDemand: true });
  await call('removeServer', { name: 'a' });
  expect(readdirSync(home.path('.doforu')).sort()).toEqual(['mcp', 'mcp.json']);
  expect(readdirSync(home.path('.doforu/mcp/locks'))).toEqual([]);
});

test.skipIf(onWindows)('a write that runs out of room says so and leaves the file as it was', async () => {
  const home = scratchHome({ a: { command: 'a', note: 'x'.repeat(100_000) } });
  const before = home.read(FILE);
  const script = ['-c', 'ulimit -f 32; exec "$@"', 'sh', process.execPath, cliPath, 'disable', 'a'];
  const stderr = await new Promise((resolve) =>
    execFile('sh', script, { env: home.env }, (_error, _out, text) => resolve(text)),
  );
  expect(stderr).toContain('The disk is full');
  expect(home.read(FILE)).toBe(before);
  expect(readdirSync(home.path('.doforu')).sort()).toEqual(['mcp', 'mcp.json']);
});
