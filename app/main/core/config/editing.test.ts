import { describe, expect, test } from 'vitest';
import { openCore, scratchHome } from '../../../../test/support/doforu';

const FILE = '.doforu/mcp.json';
const TEXT = `\uFEFF{
    "otherApp": { "id": 12345678901234567890 },
    "mcpServers": {
        // For work
        "web": { "type": "streamable-http", "url": "https://example.com/mcp" }, // expires in May
        "db": {
            "command": "db", // not the old one
            "env": { "ROWS": 500 },
            "autoApprove": ["query"]
        }
    }
}
`.replaceAll('\n', '\r\n');

async function setUp(text = TEXT) {
  const home = scratchHome();
  home.write(FILE, text);
  const { call, services } = await openCore(home, { onDemand: true });
  /** Saves as the form does. */
  async function save(name: string, fields: object, newName = name) {
    const { entry, version } = await call('readEntry', { name });
    return call('saveServer', { name: newName, entry: { ...entry, ...fields }, replace: { name, version } });
  }
  return {
    call,
    save,
    settings: services.settings,
    read: () => home.read(FILE),
    write: (next: string) => home.write(FILE, next),
  };
}

describe('saving', () => {
  test('changes only the field concerned, and keeps the user’s spelling', async () => {
    const { save, read } = await setUp();
    await save('web', { url: 'https://example.org/mcp' });
    await save('db', { command: 'db2' }, 'database');
    expect(read()).toBe(TEXT.replace('.com', '.org').replace('"db": {', '"database": {').replace('"db",', '"db2",'));
    await save('web', { transport: 'sse' });
    expect(read()).toContain('{ "type": "sse", "url"');
  });

  test('off and on again leaves the file as it was', async () => {
    const { call, read } = await setUp();
    await call('setEnabled', { name: 'db', enabled: false });
    expect(read()).toContain('["query"],\r\n            "disabled": true\r\n');
    await call('setEnabled', { name: 'db', enabled: true });
    expect(read()).toBe(TEXT);
  });

  test('a switch keeps a field that is not valid, and the form mends it', async () => {
    const { call, save, read } = await setUp('{ "a": { "command": "x", "timeout": "long" } }');
    await call('setEnabled', { name: 'a', enabled: false });
    expect(read()).toBe('{ "a": { "command": "x", "timeout": "long", "disabled": true } }');
    await save('a', {});
    expect(read()).toBe('{ "a": { "command": "x", "disabled": true } }');
  });

  test('keeps a hand edit made meanwhile, and refuses to overwrite one to the same entry', async () => {
    const { call, read, write } = await setUp();
    const { entry, version } = await call('readEntry', { name: 'db' });
    write(TEXT.replace('May', 'June').replace('500', '600'));
    await expect(call('saveServer', { name: 'db', entry, replace: { name: 'db', version } })).rejects.toThrow(
      'has changed',
    );
    await call('saveServer', { name: '__proto__', entry: { command: 'x' } });
    expect(read()).toMatch(/June.*600.*"__proto__": \{/s);
  });

  test('refuses a taken name, a bad entry, a loop and a broken file', async () => {
    const { call, save, read, write } = await setUp();
    await expect(call('saveServer', { name: 'db', entry: { command: 'x' } })).rejects.toThrow('already a server');
    await expect(save('web', {}, 'db')).rejects.toThrow('already a server');
    await expect(call('saveServer', { name: 'x', entry: {} })).rejects.toThrow('neither');
    await expect(call('saveServer', { name: 'x', entry: { command: 'doforu', args: ['stdio'] } })).rejects.toThrow(
      'own gateway',
    );
    expect(read()).toBe(TEXT);
    write('{ "half": ');
    await expect(call('removeServer', { name: 'db' })).rejects.toThrow('line 1');
    expect(read()).toBe('{ "half": ');
  });

  test('tool switches leave every other tool as it was', async () => {
    const { call, read } = await setUp(
      '{ "a": { "command": "x", "allowedTools": ["get_*"], "deniedTools": ["drop_*"] } }',
    );
    const turn = (tools: string[], enabled: boolean) => call('setToolsEnabled', { name: 'a', tools, enabled });
    await turn(['get_one', 'never_allowed'], false);
    expect(JSON.parse(read()).a.deniedTools).toEqual(['drop_*', 'get_one']);
    await turn(['get_one', 'put'], true);
    expect(JSON.parse(read()).a).toMatchObject({ allowedTools: ['get_*', 'put'], deniedTools: ['drop_*'] });
    await expect(turn(['drop_all'], true)).rejects.toThrow('pattern "drop_*"');
  });
});

describe('undo', () => {
  test('brings a deleted entry back with its comments and place, and keeps later edits', async () => {
    const { call, read, write } = await setUp();
    const change = await call('removeServer', { name: 'web' });
    expect(read()).not.toContain('example.com');
    write(read().replace('500', '600'));
    await call('undoChange', change);
    expect(read()).toBe(TEXT.replace('500', '600'));
    await expect(call('undoChange', change)).rejects.toThrow('no longer');
  });

  test('takes back a rename after another change, and profiles follow', async () => {
    const { call, save, read, settings } = await setUp();
    settings.update({ profiles: [{ name: 'work', servers: [{ name: 'web' }] }] });
    const change = await save('web', {}, 'site');
    expect(settings.current.profiles[0].servers).toEqual([{ name: 'site' }]);
    await save('db', { command: 'db2' });
    await call('undoChange', change);
    expect(read()).toBe(TEXT.replace('"db",', '"db2",'));
    expect(settings.current.profiles[0].servers).toEqual([{ name: 'web' }]);
  });

  test('refuses when that entry has changed again', async () => {
    const { call, save, read } = await setUp();
    const change = await save('db', { command: 'second' });
    await save('db', { command: 'third' });
    await expect(call('undoChange', change)).rejects.toThrow('changed again');
    expect(read()).toContain('third');
  });
});

describe('the editor', () => {
  test('marks each problem where it is', async () => {
    const { call } = await setUp();
    const text =
      '{ "mcpServers": { "a": { "command": "x", "args": 1, "enabled": false }, "b": {} }, "c": { "url": "u" } }';
    const problems = await call('checkConfigText', { text });
    expect(problems.map(({ from, to, severity }) => `${severity} ${text.slice(from, to)}`)).toEqual([
      'error "args"',
      'warning "enabled"',
      'error "b"',
      'warning "c"',
    ]);
    expect(await call('checkConfigText', { text: '{ "a" 1 }' })).toMatchObject([{ from: 6, to: 7 }]);
  });

  test('mends a broken file, but saves no broken or stale text', async () => {
    const { call, read } = await setUp('{ broken');
    const { version } = await call('readConfigText', {});
    await expect(call('saveConfigText', { text: '{ still', version })).rejects.toThrow('not valid JSON');
    await call('saveConfigText', { text: '{}', version });
    await expect(call('saveConfigText', { text: '{ }', version })).rejects.toThrow('has changed');
    expect(read()).toBe('{}');
  });

  test('shows and restores a backup', async () => {
    const { call, save, read } = await setUp();
    await save('db', { command: 'db2' });
    const [{ id }] = await call('listBackups', {});
    expect((await call('diffBackup', { id })).diff).toMatch(/^-.*"db2".*\n\+.*"db",/m);
    await call('restoreBackup', { id });
    expect(read()).toBe(TEXT);
    expect(await call('listBackups', {})).toHaveLength(2);
  });
});
