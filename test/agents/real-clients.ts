import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { text } from 'node:stream/consumers';
import type { Home } from '../support/home';

if (Object.keys(networkInterfaces()).join() !== 'lo')
  throw new Error('Real clients run only where loopback is the whole network. Use `node test/agents/run.mjs`.');

const key = 'not-a-real-key';

/** Points every client in this home at the mock model, through its environment and its own settings files. */
export function useMockModel(home: Home, url: string) {
  Object.assign(home.env, {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: key,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_TYPE: 'anthropic',
    COPILOT_PROVIDER_API_KEY: key,
    COPILOT_MODEL: 'claude-sonnet-4',
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: key,
    GEMINI_MODEL: 'gemini-2.5-pro',
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    PI_OFFLINE: '1',
  });
  home.write(
    '.codex/config.toml',
    `model = "mock"\nmodel_provider = "mock"\n\n[model_providers.mock]\nname = "mock"\nbase_url = "${url}/v1"\n`,
  );
  home.write('.gemini/settings.json', { security: { auth: { selectedType: 'gemini-api-key' } } });
  home.write('.config/opencode/opencode.json', {
    model: 'anthropic/mock',
    provider: { anthropic: { options: { baseURL: `${url}/v1` }, models: { mock: {} } } },
  });
  home.write('.pi/agent/models.json', {
    providers: { mock: { baseUrl: url, api: 'anthropic-messages', apiKey: key, models: [{ id: 'mock' }] } },
  });
  home.write('.pi/agent/settings.json', { defaultProvider: 'mock', defaultModel: 'mock' });
}

/** Runs `claude`, `codex`, `copilot`, `gemini`, `mcp-inspector`, `opencode` or `pi` to its end. */
export async function runClient(home: Home, command: string, args: string[], cwd = home.dir) {
  const child = spawn(command, args, { cwd, env: home.env, stdio: ['ignore', 'pipe', 'pipe'], timeout: 150_000 });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code: code as number | null, stdout, stderr };
}
