import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../../../../test/support/cli';
import { openOwner, scratchHome } from '../../../../test/support/doforu';
import { fixturePath, projectDir, type Home } from '../../../../test/support/home';

const script = (name: string) => join(projectDir, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
/** `npx` finds the package in the project, and must not ask a registry. */
const memoryThroughNpx = (home: Home) => ({
  command: 'npx',
  args: ['-y', '@modelcontextprotocol/server-memory'],
  cwd: projectDir,
  env: { npm_config_offline: 'true', npm_config_update_notifier: 'false', MEMORY_FILE_PATH: home.path('memory.jsonl') },
});

async function everythingOver(transport: string, home: Home) {
  const child = spawn(process.execPath, ['-r', fixturePath('loopback-only.cjs'), script('everything'), transport], {
    env: home.env,
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stderr.resume();
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  while (!/^port \d+\n/m.test(output)) await once(child.stdout, 'data');
  return `http://127.0.0.1:${/^port (\d+)/m.exec(output)![1]}`;
}

test('an SDK client calls the reference servers through the gateway', async () => {
  const home = scratchHome();
  const note = home.write('shared folder/note.txt', 'kept');
  const [http, sse] = await Promise.all([everythingOver('streamableHttp', home), everythingOver('sse', home)]);
  home.writeServers({
    stdio: { command: 'node', args: [script('everything')] },
    http: { url: `${http}/mcp` },
    sse: { type: 'sse', url: `${sse}/sse` },
    guessed: { url: `${sse}/sse` },
    files: { command: 'node', args: [script('filesystem'), '~/shared folder'] },
    memory: memoryThroughNpx(home),
  });
  const owner = await openOwner(home);
  const { servers } = await owner.call('doctor', {});
  expect(servers.map(({ state, warnings }) => [state, warnings])).toEqual(servers.map(() => ['connected', []]));

  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${owner.gatewayToken}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${owner.origin}/mcp`), { requestInit }));
  onTestFinished(() => client.close());
  const call = async (name: string, input: Record<string, unknown>) =>
    ((await client.callTool({ name: `mcp__${name}`, arguments: input })).content as { text: string }[])[0]!.text;

  expect((await client.listTools()).tools.length).toBeGreaterThan(50);
  for (const name of ['stdio', 'http', 'sse', 'guessed'])
    expect(await call(`${name}__echo`, { message: name })).toBe(`Echo: ${name}`);
  expect(await call('files__read_text_file', { path: note })).toBe('kept');
  await call('memory__create_entities', { entities: [{ name: 'Doforu', entityType: 'app', observations: [] }] });
  expect(await call('memory__read_graph', {})).toContain('Doforu');
});

test.skipIf(process.platform === 'win32')(
  "with a launcher's bare PATH, it finds an npx that only the login shell knows",
  async () => {
    const home = scratchHome();
    home.writeServers({ memory: memoryThroughNpx(home) });
    const doctor = async () => {
      const { stdout } = await runCli(home, ['doctor', '--json'], { env: { PATH: home.path('empty') } });
      return JSON.parse(stdout).servers[0].state;
    };
    home.write('.profile', `export PATH=${home.path('empty')}`);
    expect(await doctor()).toBe('failed');
    home.write('.profile', `export PATH="${dirname(process.execPath)}:/usr/bin:/bin"`);
    expect(await doctor()).toBe('connected');
  },
);
