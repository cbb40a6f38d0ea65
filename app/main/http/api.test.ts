import { once } from 'node:events';
import { statSync } from 'node:fs';
import { request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { openOwner, scratchHome } from '../../../test/support/doforu';
import { fixtureServer } from '../../../test/support/fixture-server';

async function start(servers = {}) {
  const home = scratchHome(servers);
  const owner = await openOwner(home);
  const apiToken = home.read('.doforu/mcp/api-token');

  // fetch would not send a Host of our choosing.
  async function send(path: string, { token = apiToken, method = 'POST', headers = {}, body = '' } = {}) {
    const sending = request(owner.origin + path, { method, headers: { authorization: `Bearer ${token}`, ...headers } });
    const [response] = (await once(sending.end(body), 'response')) as [IncomingMessage];
    const answer = await text(response);
    return { status: response.statusCode, headers: response.headers, answer, json: () => JSON.parse(answer) };
  }
  return { home, owner, send };
}

test('POST /api/mcp/reload, with no body, starts every server afresh', async () => {
  const { owner, send } = await start({ one: fixtureServer() });
  const pid = async () => (await owner.call('callTool', { server: 'one', tool: 'pid' })).content[0]!.text;
  const before = await pid();

  const reload = await send('/api/mcp/reload');
  expect(reload.json()).toMatchObject({ ok: true, value: { config: { source: 'user' }, servers: [{ name: 'one' }] } });
  expect(await pid()).not.toBe(before);
});

test('each token opens only its own routes', async () => {
  const { home, owner, send } = await start();
  for (const token of ['', 'wrong', owner.gatewayToken]) {
    expect((await send('/api/mcp/status', { token })).status).toBe(401);
    expect((await send('/api/code', { token })).status).toBe(401);
  }
  for (const path of ['/mcp', '/mcp?names=short', '/servers/one/mcp', '/profiles/work/mcp']) {
    expect((await send(path)).status).toBe(401);
    expect((await send(path, { token: '' })).status).toBe(401);
  }
  const modes = ['', '/api-token', '/gateway-token'].map(
    (name) => statSync(home.path(`.doforu/mcp${name}`)).mode & 0o777,
  );
  expect(process.platform === 'win32' || modes.join() === [0o700, 0o600, 0o600].join()).toBe(true);
});

test('a foreign Host or Origin is refused on every route, and a tunnel is not', async () => {
  const { owner, send } = await start();
  const foreign = [
    { host: 'example.com' },
    { host: 'localhost.example.com' },
    { origin: 'https://example.com' },
    { origin: 'http://localhost:1' },
    { origin: 'null' },
  ];
  for (const headers of foreign) {
    expect((await send('/api/mcp/status', { headers })).status).toBe(403);
    expect((await send('/mcp', { headers, token: owner.gatewayToken })).status).toBe(403);
    expect((await send('/', { headers, method: 'GET' })).status).toBe(403);
  }
  const tunnel = { host: 'localhost:9000', origin: 'http://localhost:9000' };
  expect((await send('/api/mcp/status', { headers: tunnel })).status).toBe(200);
});

test('bad requests get a status and a coded problem', async () => {
  const { send } = await start();
  const outcome = async (...args: Parameters<typeof send>) => {
    const response = await send(...args);
    return [response.status, response.json().problem.code];
  };
  expect(await outcome('/api/mcp/constructor')).toEqual([404, 'unknown-command']);
  expect(await outcome('/api/mcp/pickFolder')).toEqual([404, 'unknown-command']);
  expect(await outcome('/api/mcp/status', { method: 'GET' })).toEqual([405, 'post-only']);
  expect(await outcome('/api/mcp/restart', { body: '{"name":' })).toEqual([400, 'body-not-json']);
  expect(await outcome('/api/mcp/restart', { body: '{"name":1}' })).toEqual([400, 'invalid-input']);
  expect(await outcome('/api/mcp/restart', { body: '{"name":"none"}' })).toEqual([404, 'unknown-server']);
  expect(await outcome('/api/mcp/status', { headers: { 'content-length': 2 ** 27 } })).toEqual([
    413,
    'request-too-large',
  ]);
  expect(await outcome('/../../package.json', { method: 'GET' })).toEqual([404, 'not-found']);
});

test("a link's code gives a page its own token, once", async () => {
  const { owner, send } = await start();
  const page = await send('/', { method: 'GET', token: '' });
  expect(page.answer).toContain('<script type="module"');
  expect(page.headers['content-security-policy']).toContain("frame-ancestors 'none'");

  const body = JSON.stringify({ code: (await owner.newLink()).split('#code=')[1] });
  const first = await send('/api/session', { token: '', body });
  expect(first.headers['set-cookie']).toBeUndefined();
  expect((await send('/api/mcp/status', { token: first.json().value.token })).status).toBe(200);
  expect((await send('/api/session', { token: '', body })).status).toBe(401);
});

test('a snapshot waits for a change, and settings keep keys that we do not know', async () => {
  const { home, owner } = await start();
  home.write('.doforu/mcp/settings.json', { fromTheFuture: 1 });
  const { revision } = await owner.call('snapshot', {});
  const next = owner.call('snapshot', { after: revision });
  await owner.call('setPreferences', { theme: 'dark', proxy: 'http://user:hunter2@127.0.0.1:1' });

  expect((await next).preferences.theme).toBe('dark');
  expect(JSON.stringify(await next)).not.toContain('hunter2');
  expect(JSON.parse(home.read('.doforu/mcp/settings.json'))).toMatchObject({ fromTheFuture: 1, theme: 'dark' });
});
