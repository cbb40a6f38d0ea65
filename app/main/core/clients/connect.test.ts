import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { openCore, scratchHome } from '../../../../test/support/doforu';
import { fixtureServer } from '../../../../test/support/fixture-server';
import { clientIds } from '../../contract/client-ids';
import { mainFile, placesOf } from './locate';
import { clients } from './table';
import { writeEntry } from './write-entry';

async function setUp(servers: object = {}) {
  const home = scratchHome(servers);
  const { call } = await openCore(home, { onDemand: true });
  const apply = async (planned) => {
    const plan = await planned;
    await call('applyClientPlan', { planId: plan.planId });
    return plan;
  };
  const json = (path) => JSON.parse(home.read(path));
  return { home, call, apply, json, connect: (client) => apply(call('planConnect', { client })) };
}

const CURSOR = '.cursor/mcp.json';
const word = fc.stringMatching(/^[a-z][\w .é"\\-]{0,6}[a-z]$/);

describe.each(clientIds)('%s', (id) => {
  const client = clients[id];
  const [{ at }] = client.sections({}, '');
  const layout = fc.record({
    eol: fc.constantFrom('\n', '\r\n'),
    indent: fc.constantFrom('', '\t', '    '),
    bom: fc.constantFrom('', '\uFEFF'),
  });
  function fileText(entries, { eol, indent, bom }) {
    const written = entries.map(([name, entry]) => [
      name,
      writeEntry(entry, { client, at, name, home: '/h', valueOf: () => 'v' }).raw,
    ]);
    const data = { theme: 'dark', [at[0]]: Object.fromEntries(written) };
    const text =
      client.format === 'toml' ? `# mine\n${stringify(data)}` : `// mine\n${JSON.stringify(data, null, indent)}`;
    return bom + text.replaceAll('\n', eol);
  }

  test('connect then undo gives the same bytes', async () => {
    const { home, call, apply, connect } = await setUp();
    const path = mainFile(client, placesOf(home.host));
    const property = fc.asyncProperty(word, layout, async (name, style) => {
      const text = fileText([[name, fixtureServer()]], style);
      home.write(path, text);
      expect((await connect(id)).moved).toEqual([name]);
      expect(home.read(path)).toContain('mine');
      expect((await call('listClients', {})).find((one) => one.id === id)).toMatchObject({
        connected: true,
        canUndo: true,
      });
      await apply(call('planUndo', {}));
      expect(home.read(path)).toBe(text);
    });
    await fc.assert(property, { seed: 5, numRuns: 3, endOnFailure: true });
  });

  test('import then disconnect gives the same meaning', async () => {
    const { home, call, apply, connect } = await setUp();
    const path = mainFile(client, placesOf(home.host));
    const values = fc.dictionary(
      fc.constantFrom('A', 'B_1'),
      fc.oneof(word, fc.constantFrom('${A}', client.variables === 'shell' ? '$5' : '$$KEPT', 'pa$$word')),
      { noNullPrototype: true },
    );
    const entry = fc.oneof(
      fc.record({ command: fc.constant('tool'), args: fc.array(word, { minLength: 1 }), env: values }),
      fc.record({
        url: fc.constant('https://example.invalid/mcp'),
        headers: values,
        toolCallTimeoutMs: fc.constant(90_000),
      }),
    );
    const property = fc.asyncProperty(
      fc.uniqueArray(fc.tuple(word, entry), { selector: ([name]) => name, minLength: 1, maxLength: 3 }),
      layout,
      async (entries, style) => {
        home.write(path, fileText(entries, style));
        const { servers } = await call('dryRunImport', { client: id });
        const { changeId } = await call('importServers', { client: id });
        home.write(path, fileText([], style));
        await connect(id);
        await apply(call('planDisconnect', { client: id }));
        await call('undoChange', { changeId });
        expect(Object.keys(servers)).toHaveLength(entries.length);
        expect((await call('dryRunImport', { client: id })).servers).toEqual(servers);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 5, endOnFailure: true });
  });
});

test('a server that fails, is off or lacks a variable stays in the client', async () => {
  const { home, connect, json } = await setUp({ extra: fixtureServer(['--tools', '1']) });
  const stay = {
    broken: fixtureServer(['--exit', '1']),
    off: fixtureServer(['--tools', '2'], { disabled: true }),
    unset: fixtureServer([], { env: { A: '${env:NOT_SET}' } }),
  };
  home.write(CURSOR, { mcpServers: { good: fixtureServer(), ...stay } });
  const plan = await connect('cursor');
  expect(plan).toMatchObject({ moved: ['good'], gained: ['extra'] });
  expect(plan.kept.map(({ reason }) => reason.code)).toEqual([
    'kept-not-connected',
    'kept-switched-off',
    'kept-not-connected',
  ]);
  expect(json(CURSOR).mcpServers).toEqual({ ...stay, doforu: expect.anything() });
  expect(Object.keys(json('.doforu/mcp.json').mcpServers)).toEqual(['extra', 'good']);
  expect((await connect('cursor')).files).toEqual([]);
});

test('a server that a rule names keeps its name, and a project’s stays with the project', async () => {
  const { home, call, apply, connect, json } = await setUp();
  const before = {
    mcpServers: { db: fixtureServer() },
    projects: { [home.dir]: { mcpServers: { local: fixtureServer(['--tools', '1']) } } },
  };
  home.write('.claude.json', before);
  home.write('.claude/settings.json', { permissions: { deny: ['mcp__db__crash'] } });
  await connect('claude-code');
  const { db, doforu } = json('.claude.json').mcpServers;
  expect(db.args.slice(-2)).toEqual(['--server', 'db']);
  expect(doforu.args.slice(-2)).toEqual(['--hide', 'db']);
  expect(json('.doforu/mcp.json').mcpServers.local).toMatchObject({ cwd: home.dir, projects: [home.dir] });
  await apply(call('planDisconnect', {}));
  expect(json('.claude.json')).toEqual(before);
});

test('a tool that the client hid stays hidden', async () => {
  const { home, connect, json } = await setUp({ db: fixtureServer() });
  home.write('.gemini/settings.json', { mcpServers: { db: fixtureServer([], { excludeTools: ['crash'] }) } });
  await connect('gemini');
  expect(json('.gemini/settings.json').mcpServers.doforu.args.slice(-2)).toEqual(['--hide', 'db/crash']);
});

test('a file that git tracks is left alone', async () => {
  const { home, call, connect, json } = await setUp();
  const content = { mcpServers: { team: fixtureServer() } };
  home.write(`shop/${CURSOR}`, content);
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
  ])
    execFileSync('git', args, { cwd: home.path('shop'), env: home.env });
  await call('addProjectFolder', { folder: home.path('shop') });
  expect((await connect('cursor')).kept).toMatchObject([{ name: 'team', reason: { code: 'client-file-tracked' } }]);
  expect(json(`shop/${CURSOR}`)).toEqual(content);
});

test('a file that is broken, read-only or changed since the diff is untouched', async () => {
  const { home, call, apply, connect } = await setUp();
  home.write(CURSOR, '{\n"a": ');
  await expect(connect('cursor')).rejects.toThrow('line 2');
  home.write(CURSOR, { mcpServers: { good: fixtureServer() } });
  const plan = await call('planConnect', { client: 'cursor' });
  home.write(CURSOR, '{}');
  await expect(apply(plan)).rejects.toThrow('has changed');
  chmodSync(home.path(CURSOR), 0o444);
  await expect(connect('cursor')).rejects.toThrow('read-only');
  expect(home.read(CURSOR)).toBe('{}');
  expect(home.read('.doforu/mcp.json')).not.toContain('good');
});

test('undo removes a file that connecting created, and keeps what the client wrote since', async () => {
  const { home, call, apply, connect } = await setUp();
  await connect('cursor');
  await apply(call('planUndo', {}));
  expect(existsSync(home.path(CURSOR))).toBe(false);

  const table = `${stringify({ mcp_servers: { db: fixtureServer() } })
    .replace('command', '# why\ncommand')
    .trim()}\n`;
  home.write('.codex/config.toml', table);
  await connect('codex');
  home.write('.codex/config.toml', `model = "new"\n${home.read('.codex/config.toml')}`);
  await apply(call('planUndo', {}));
  expect(home.read('.codex/config.toml')).toBe(`model = "new"\n\n${table}`);
});

test('a large file keeps every byte outside the servers, and the diff shows none of it', async () => {
  const { home, call, apply, connect, json } = await setUp();
  const history = Array.from({ length: 20_000 }, (_, index) => ({
    display: `private prompt ${index} $& "é"`,
    n: [1.5, null, true],
  }));
  home.write('.claude.json', { projects: { '/a': { history } }, mcpServers: { db: fixtureServer() } });
  const before = home.read('.claude.json');
  const plan = await connect('claude-code');
  expect(plan.files.at(-1).diff).not.toContain('private');
  expect(home.read('.claude.json').startsWith(before.slice(0, before.indexOf('"db"')))).toBe(true);
  expect(Object.keys(json('.claude.json').mcpServers)).toEqual(['doforu']);
  await apply(call('planUndo', {}));
  expect(home.read('.claude.json') === before).toBe(true);
  home.write('.claude.json', before.replace('null,', 'null'));
  await expect(connect('claude-code')).rejects.toThrow('line');
});

test.each(['doforu', 'client'])('drift is shown, and resolved by keeping the copy of %s', async (keep) => {
  const { home, call, apply, json } = await setUp({ db: { command: 'db', args: ['doforu'] } });
  home.write(CURSOR, { mcpServers: { db: { command: 'db', args: ['client'] } } });
  const servers = async () => (await call('listClients', {}))[0].servers;
  expect(await servers()).toEqual([{ name: 'db', via: 'direct', drifted: true }]);
  await apply(call('planResolveDrift', { client: 'cursor', server: 'db', keep }));
  expect(await servers()).toEqual([{ name: 'db', via: 'direct' }]);
  expect(json(CURSOR).mcpServers.db.args).toEqual([keep]);
});
