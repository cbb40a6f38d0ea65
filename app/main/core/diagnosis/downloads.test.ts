import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, test } from 'vitest';
import { failing } from '../../../../test/support/diagnosis';
import { scratchHome } from '../../../../test/support/doforu';
import { fixturePath, type Home } from '../../../../test/support/home';
import { freePort, listenForTest } from '../../../../test/support/listen';

const npx = (name: string, port: number) => ({
  command: 'npx',
  args: ['-y', name],
  env: {
    npm_config_registry: `http://127.0.0.1:${port}`,
    npm_config_fetch_retries: '0',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  },
  reconnect: { enabled: false },
});

/** A registry with one package, `served`, which answers only while it is `open`. */
async function registry(home: Home, port?: number) {
  const manifest = { name: 'served', version: '1.0.0', bin: { served: 'server.mjs' } };
  home.write('package/package.json', manifest);
  home.write('package/server.mjs', `#!/usr/bin/env node\n${readFileSync(fixturePath('server.mjs'), 'utf8')}`);
  const tarball = execFileSync('tar', ['-cz', 'package'], { cwd: home.dir });
  const state = { open: true, port: 0 };
  const server = createServer(({ url }, response) => {
    if (!state.open) return;
    const versions = { '1.0.0': { ...manifest, dist: { tarball: `http://127.0.0.1:${state.port}/served.tgz` } } };
    if (url === '/served') response.end(JSON.stringify({ name: 'served', 'dist-tags': { latest: '1.0.0' }, versions }));
    else if (url === '/served.tgz') response.end(tarball);
    else response.writeHead(404).end('{}');
  });
  state.port = await listenForTest(server, port);
  return state;
}

describe.skipIf(process.platform === 'win32')('through the real npx', () => {
  test('a package that does not exist', async () => {
    const home = scratchHome();
    const server = await failing(home, npx('@acme/misspelt', (await registry(home)).port));
    expect(server).toMatchObject({
      state: 'failed',
      problem: { code: 'package-missing', params: { name: '@acme/misspelt' } },
    });
    await server.amend({ args: ['-y', 'served'] });
  });

  test('a first download that outlasts the timeout', async () => {
    const home = scratchHome();
    const mirror = Object.assign(await registry(home), { open: false });
    const server = await failing(home, { ...npx('served', mirror.port), timeout: 200 });
    expect(server.problem.code).toBe('download-slow');
    mirror.open = true;
    await server.apply('fix-wait-longer');
  });

  test('a registry that cannot be reached', async () => {
    const [home, port] = [scratchHome(), await freePort()];
    const server = await failing(home, npx('served', port));
    expect(server.problem.code).toBe('download-failed');
    await registry(home, port);
    await server.retry();
  });
});
