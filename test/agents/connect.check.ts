import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { scratchHome, serve } from '../support/doforu';
import { fixtureServer } from '../support/fixture-server';
import { runClient, useMockModel } from './real-clients';

test.each([
  ['claude-code', 'claude', /doforu.*Connected/],
  ['codex', 'codex', /doforu.*enabled/],
  ['gemini', 'gemini', /doforu.* Connected/],
  ['opencode', 'opencode', /doforu.*\bconnected|doforu.*mconnected/],
])('after connect, %s lists Doforu', { timeout: 120_000 }, async (id, command, listed) => {
  const home = scratchHome({ fixture: fixtureServer() });
  useMockModel(home, 'http://127.0.0.1:9');
  await serve(home);
  expect(await runCli(home, ['connect', id, '--yes'])).toMatchObject({ code: 0 });
  const { stdout, stderr } = await runClient(home, command, ['mcp', 'list']);
  expect(stdout + stderr).toMatch(listed);
});
