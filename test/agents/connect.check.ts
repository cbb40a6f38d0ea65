import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { scratchHome, serve } from '../support/doforu';
import { fixtureServer } from '../support/fixture-server';
import { runClient, useMockModel } from './real-clients';

const { command, args } = fixtureServer();

test.each([
  ['claude-code', 'claude', ['add', '-s', 'user', 'mine', '--'], 'Connected'],
  ['codex', 'codex', ['add', 'mine', '--'], 'enabled'],
  ['gemini', 'gemini', ['add', '-s', 'user', 'mine'], ' Connected'],
  ['opencode', 'opencode', ['add', 'mine', '--'], '(?<!dis)connected'],
  ['copilot', 'copilot', ['add', 'mine', '--'], 'local'],
])(
  '%s lists Doforu after connect, and the servers after disconnect',
  { timeout: 240_000 },
  async (id, program, add, state) => {
    const home = scratchHome({
      gained: fixtureServer(['--tools', '1'], { toolCallTimeoutMs: 90_000, env: { A: '${HOME}' } }),
    });
    useMockModel(home, 'http://127.0.0.1:9');
    const mcp = async (...words: string[]) => {
      const { stdout, stderr } = await runClient(home, program, ['mcp', ...words]);
      return stdout + stderr;
    };
    const listed = (name: string) => new RegExp(`^\\W*(?:\\d+m\\W*)*${name}\\b.*${state}`, 'm');
    await mcp(...add, command, ...args);
    await serve(home);

    const { stdout } = await runCli(home, ['connect', id, '--yes', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ moved: ['mine'], gained: ['gained'] });
    const connected = await mcp('list');
    expect(connected).toMatch(listed('doforu'));
    expect(connected).not.toMatch(listed('mine'));

    expect(await runCli(home, ['disconnect', id, '--yes'])).toMatchObject({ code: 0 });
    const disconnected = await mcp('list');
    for (const name of ['mine', 'gained']) expect(disconnected).toMatch(listed(name));
    expect(disconnected).not.toMatch(listed('doforu'));
  },
);
