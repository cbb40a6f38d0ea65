import { readdirSync, statSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { startOAuthService } from '../../../../test/fixtures/oauth-service';
import { runCli, spawnCli } from '../../../../test/support/cli';
import { openCore, scratchHome } from '../../../../test/support/doforu';

const name = 'guarded';

async function start(entry = {}, serviceOptions = {}) {
  const service = await startOAuthService(serviceOptions);
  onTestFinished(service.close);
  const home = scratchHome({ [name]: { url: service.url, ...entry } });
  const { call } = await openCore(home);
  const summary = async () => (await call('doctor', {})).servers[0]!;
  const use = async (tool: string) => String((await call('callTool', { server: name, tool })).content[0]!.text);
  async function signIn() {
    const { url } = await call('beginSignIn', { name });
    const page = await (await fetch(url)).text();
    await call('finishSignIn', { name });
    return page;
  }
  return { ...service, home, call, summary, use, signIn };
}

test('a server that wants a sign-in waits for the user, and connects after it', async () => {
  const { state, summary, signIn, use, call } = await start();
  expect(await summary()).toMatchObject({
    state: 'needs-input',
    problem: { code: 'sign-in-needed', fixes: [{ action: 'sign-in' }] },
  });
  expect(state.requests).not.toContain('/register');

  expect(await signIn()).toContain('You are signed in');
  expect(await summary()).toMatchObject({ state: 'connected', signedIn: true, tools: 3 });
  expect(await use('read')).toBe('read');

  await call('signOut', { name });
  expect(await summary()).toMatchObject({ state: 'needs-input', problem: { code: 'sign-in-needed' } });
});

test('an expired token is refreshed once, however many calls wait', async () => {
  const { state, signIn, use } = await start();
  await signIn();
  await use('read');
  for (const refreshes of [1, 2]) {
    state.access.clear();
    expect(await Promise.all(Array.from({ length: 20 }, () => use('read')))).toEqual(Array(20).fill('read'));
    expect(state).toMatchObject({ refreshes, toolRuns: 1 + 20 * refreshes });
  }
});

test('an outage of the token endpoint keeps the sign-in, and a revoked one asks again', async () => {
  const { state, signIn, use, summary } = await start();
  await signIn();
  await use('read');

  state.access.clear();
  state.tokenEndpointDown = true;
  expect(await use('read').catch(String)).toContain('temporarily_unavailable');
  state.tokenEndpointDown = false;
  expect(await use('read')).toBe('read');

  state.access.clear();
  state.refresh.clear();
  await expect(use('read')).rejects.toThrow('The sign-in has expired');
  await expect.poll(summary).toMatchObject({ state: 'needs-input', problem: { code: 'sign-in-expired' } });
  await signIn();
  expect(await use('read')).toBe('read');
});

test('a missing scope fails that call alone, and the next sign-in adds it', async () => {
  const { signIn, use } = await start();
  await signIn();
  await expect(use('write')).rejects.toThrow('a permission that you have not granted: write');
  expect(await use('read')).toBe('read');
  await signIn();
  expect(await use('write')).toBe('read write');
});

test('a callback with another state is ignored, and a refusal is reported', async () => {
  const { call, state } = await start();
  const query = new URL((await call('beginSignIn', { name })).url).searchParams;
  const callback = query.get('redirect_uri');

  expect((await fetch(`${callback}?code=planted&state=other`)).status).toBe(404);
  await fetch(`${callback}?error=access_denied&state=${query.get('state')}`);
  await expect(call('finishSignIn', { name })).rejects.toThrow('access_denied');
  expect(state.requests).not.toContain('/token');
});

test('a service with no registration asks for a client id, and takes a pre-registered one', async () => {
  const { call, home, url, signIn, use } = await start({}, { registration: false });
  await expect(call('beginSignIn', { name })).rejects.toThrow('oauth.clientId');

  home.writeServers({ [name]: { url, oauth: { clientId: 'app', clientSecret: 'app-secret', scopes: ['write'] } } });
  await call('reload', {});
  await signIn();
  expect(await use('write')).toBe('write read');
});

test('client credentials need no browser', async () => {
  const oauth = { grantType: 'client_credentials', clientId: 'app', clientSecret: 'app-secret' };
  const { use, state } = await start({ oauth }, { registration: false });
  expect(await use('read')).toBe('read');
  state.access.clear();
  expect(await use('read')).toBe('read');
});

test('a token that the server repeats reaches no error, log, report or snapshot', async () => {
  const { call, signIn, use, state } = await start();
  await signIn();
  const error = await use('leak').catch(String);
  const shown = [error, await call('readLogs', { name }), await call('report', { name }), await call('snapshot', {})];
  expect(state.issued).toHaveLength(2);
  for (const token of state.issued) expect(JSON.stringify(shown)).not.toContain(token);
});

test.skipIf(process.platform !== 'linux')(
  'doforu login says where tokens go with no keychain, and they last',
  async () => {
    const service = await startOAuthService();
    onTestFinished(service.close);
    const home = scratchHome({ [name]: { url: service.url } });

    const login = spawnCli(home, ['login', name, '--no-browser']);
    await fetch((await login.printed(/(http\S+)\n/))[1]!);
    const { code, stdout, stderr } = await login.done;
    expect(stderr).toContain('no keychain');
    expect(stdout).toContain('Signed in. guarded has 3 tools.');
    expect(code).toBe(0);

    const folder = home.path('.doforu/mcp/oauth');
    expect(readdirSync(folder).map((file) => statSync(`${folder}/${file}`).mode & 0o777)).toEqual([0o600]);
    expect((await runCli(home, ['call', name, 'read'])).stdout).toBe('read\n');
    await runCli(home, ['login', name, '--out']);
    expect(readdirSync(folder)).toEqual([]);
  },
);
