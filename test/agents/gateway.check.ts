import { describe, expect, test } from 'vitest';
import { scratchHome, serve } from '../support/doforu';
import { fixtureServer } from '../support/fixture-server';
import { cliPath } from '../support/home';
import { mockModel } from './mock-model';
import { runClient, useMockModel } from './real-clients';

const input = { text: 'heard by the server' };

describe.each(['HTTP', 'the bridge'])('over %s', (way) => {
  async function setUp(tool: string | RegExp) {
    const home = scratchHome({ one: fixtureServer() });
    const model = await mockModel([{ tool, input }]);
    useMockModel(home, model.url);
    const { origin, gatewayToken } = await serve(home);
    const url = `${origin}/mcp?names=short`;
    const bearer = `Bearer ${gatewayToken}`;
    const bridge = { command: process.execPath, args: [cliPath, 'stdio', '--names', 'short'] };
    const doforu = way === 'HTTP' ? { type: 'http', url, headers: { Authorization: bearer } } : bridge;

    async function ask(command: string, args: string[]) {
      const { code, stdout, stderr } = await runClient(home, command, args);
      expect(code, stderr).toBe(0);
      return stdout;
    }

    /** The model was told of a tool that it did not call, and got the answer of the one that it did. */
    async function expectListedAndCalled(command: string, args: string[]) {
      await ask(command, args);
      expect(JSON.stringify(model.turns[0]) + JSON.stringify(model.turns.at(-1))).toContain('one__pid');
      expect(model.results().join()).toContain(input.text);
    }
    return { home, url, bearer, bridge, doforu, ask, expectListedAndCalled };
  }

  test('Claude Code lists the tools and calls one', async () => {
    const { home, doforu, expectListedAndCalled } = await setUp('mcp__doforu__one__echo');
    home.write('.claude.json', { mcpServers: { doforu } });
    await expectListedAndCalled('claude', ['-p', 'hello', '--allowedTools=mcp__doforu__*']);
  });

  test('Codex lists the tools and calls one', async () => {
    const { home, url, bearer, bridge, expectListedAndCalled } = await setUp(/one__echo$/);
    const entry =
      way === 'HTTP'
        ? `url = "${url}"\nhttp_headers = { Authorization = "${bearer}" }`
        : `command = ${JSON.stringify(bridge.command)}\nargs = ${JSON.stringify(bridge.args)}`;
    const table = `[mcp_servers.doforu]\n${entry}\nrequired = true\ndefault_tools_approval_mode = "approve"\n`;
    home.write('.codex/config.toml', home.read('.codex/config.toml') + table);
    await expectListedAndCalled('codex', ['exec', '--skip-git-repo-check', 'hello']);
  });

  test('Gemini CLI lists the tools and calls one', async () => {
    const { home, doforu, expectListedAndCalled } = await setUp(/one__echo$/);
    const settings = JSON.parse(home.read('.gemini/settings.json'));
    home.write('.gemini/settings.json', { ...settings, mcpServers: { doforu: { ...doforu, trust: true } } });
    await expectListedAndCalled('gemini', ['-p', 'hello']);
  });

  test("the Inspector's CLI lists the tools and calls one", async () => {
    const { home, doforu, ask } = await setUp('');
    const config = home.write('inspector.json', { mcpServers: { doforu } });
    const inspect = (...args: string[]) =>
      ask('mcp-inspector', ['--cli', '--config', config, '--server', 'doforu', '--method', ...args]);
    expect(await inspect('tools/list')).toContain('one__pid');
    expect(await inspect('tools/call', '--tool-name', 'one__echo', '--tool-arg', 'text=heard')).toContain('heard');
  });
});
