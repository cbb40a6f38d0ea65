import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { runCli } from '../support/cli';
import { scratchHome } from '../support/doforu';
import { fixtureServer } from '../support/fixture-server';
import { finalAnswer, mockModel, type ToolCall } from './mock-model';
import { useMockModel } from './real-clients';

const echo = { tool: /step.*echo$/, input: { text: 'heard by the server' } };

async function setUp(calls: ToolCall[]) {
  const home = scratchHome();
  const model = await mockModel(calls);
  useMockModel(home, model.url);
  home.write('step.json', { step: fixtureServer() });
  const ambient = fixtureServer(['--starts', home.path('ambient-starts')]);

  async function runNode(fields: object) {
    const node = { id: 'only', prompt: 'Work on $ARGUMENTS', mcp: 'step.json', ...fields };
    home.write('flow.yaml', stringify({ nodes: [node] }));
    const { stdout, stderr } = await runCli(home, ['workflow', 'run', 'flow.yaml', 'the backlog', '--json']);
    const [outcome] = JSON.parse(stdout).nodes;
    expect(outcome, stderr).toMatchObject({ status: 'succeeded' });
    expect(outcome.output.trim()).toBe(finalAnswer);
    expect(JSON.stringify(model.turns.map(({ body }) => body))).toContain('Work on the backlog');
    return outcome;
  }

  async function run(args: string[]) {
    const { code, stdout, stderr } = await runCli(home, ['run', '--mcp', 'step.json', ...args]);
    expect(code, stderr).toBe(0);
    expect(stdout).toContain(finalAnswer);
  }
  return { home, model, ambient, runNode, run };
}

describe.each([
  ['claude', ['-p', 'hello']],
  ['codex', ['exec', '--skip-git-repo-check', '-c', 'model="other"', 'hello']],
  ['copilot', ['-p', 'hello']],
  ['opencode', ['run', 'hello']],
  ['pi', ['-p', 'hello']],
])('%s', (provider, args) => {
  // Claude Code names MCP tools in its prompt, and offers them only after a search.
  const call = provider === 'claude' ? { ...echo, tool: 'mcp__step__echo' } : echo;

  test('calls a tool under doforu run, and is not offered a denied one', async () => {
    const { model, run } = await setUp([call]);
    await run(['--deny', 'mcp__step__crash', '--', provider, ...args]);
    expect(model.results().join(), model.tools().join()).toContain('heard by the server');
    expect(JSON.stringify(model.turns)).toMatch(/step[_.-]+pid/);
    expect(JSON.stringify(model.turns)).not.toMatch(/step[_.-]+crash/);
  });

  test("calls a tool of a node's server", async () => {
    const { model, runNode } = await setUp([call]);
    await runNode({ provider });
    expect(model.results().join(), model.tools().join()).toContain('heard by the server');
  });
});

describe.each(['claude', 'copilot', 'opencode', 'pi'])('%s with allowed_tools: []', (provider) => {
  test('has MCP tools alone', async () => {
    const { model, runNode } = await setUp([echo]);
    await runNode({ provider, allowed_tools: [] });
    expect(model.tools().filter((tool) => !/^(mcp__)?step[_-]/.test(tool))).toEqual([]);
    expect(model.results().join()).toContain('heard by the server');
  });

  test('and no servers has no tools', async () => {
    const { model, runNode } = await setUp([]);
    await runNode({ provider, allowed_tools: [], mcp: undefined });
    expect(model.tools()).toEqual([]);
  });
});

describe('Claude Code', () => {
  const touch = { tool: 'Bash', input: { command: 'node -e "fs.writeFileSync(`made`, ``)"'.replaceAll('`', "'") } };
  const response = { hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: 'Look only' } };

  test.each(['step.json', undefined])('has no ambient server when mcp is %s', async (mcp) => {
    const { home, model, ambient, runNode } = await setUp([]);
    home.write('.claude.json', { mcpServers: { ambient } });
    home.write('.mcp.json', { mcpServers: { ambient_project: ambient } });
    await runNode({ mcp });
    const requests = JSON.stringify(model.turns);
    expect(requests.includes('mcp__step__echo')).toBe(Boolean(mcp));
    expect(requests).not.toContain('mcp__ambient');
    expect(existsSync(home.path('ambient-starts'))).toBe(false);
  });

  test.each([
    [{ allowed_tools: ['Bash'] }, true],
    [{ allowed_tools: ['Bash(node *)'] }, true],
    [{ allowed_tools: ['Bash(git *)'] }, false],
    [{ allowed_tools: ['Bash'], denied_tools: ['Bash(node *)'] }, false],
    [{}, false],
  ])('with %j, runs a program: %s', async (fields, runs) => {
    const { home, model, runNode } = await setUp([touch]);
    await runNode(fields);
    expect(existsSync(home.path('made')), model.results().join()).toBe(runs);
  });

  test('is not offered a denied built-in tool', async () => {
    const { model, runNode } = await setUp([]);
    await runNode({ denied_tools: ['Bash', 'Write'] });
    expect(model.tools()).toContain('Read');
    expect(model.tools().filter((tool) => ['Bash', 'Write'].includes(tool))).toEqual([]);
  });

  test("keeps to a hook's denial, even where the user has switched hooks off", async () => {
    const { home, model, runNode } = await setUp([touch, echo]);
    home.write('.claude/settings.json', { disableAllHooks: true });
    await runNode({ allowed_tools: ['Bash'], hooks: { PreToolUse: [{ matcher: 'Write|Edit|Bash', response }] } });
    expect(model.results()).toEqual([expect.stringContaining('Look only'), expect.stringContaining('heard by')]);
    expect(existsSync(home.path('made'))).toBe(false);
  });

  test('gets the model, and Haiku a warning', async () => {
    const { model, runNode } = await setUp([]);
    expect((await runNode({ model: 'haiku' })).warnings).toMatchObject([{ code: 'run-haiku' }]);
    expect(model.turns.at(-1)!.body.model).toContain('haiku');
  });
});

test("Codex has its ambient servers off, one of the node's own name too, and its file untouched", async () => {
  const { home, model, ambient, runNode } = await setUp([echo]);
  const entry = `command = ${JSON.stringify(ambient.command)}\nargs = ${JSON.stringify(ambient.args)}\n`;
  const config = `${home.read('.codex/config.toml')}\n[mcp_servers.ambient]\n${entry}\n[mcp_servers.step]\n${entry}
[mcp_servers.remote]\nurl = "${model.url}/mcp"\n`;
  home.write('.codex/config.toml', config);
  await runNode({ provider: 'codex' });
  expect(model.results().join()).toContain('heard by the server');
  expect(model.tools().join()).not.toContain('ambient');
  expect(existsSync(home.path('ambient-starts'))).toBe(false);
  expect(home.read('.codex/config.toml')).toBe(config);
});
