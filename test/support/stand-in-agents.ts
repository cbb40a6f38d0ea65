import { chmodSync, mkdirSync, readdirSync } from 'node:fs';
import { delimiter } from 'node:path';
import { scratchHome } from './doforu';
import { fixturePath } from './home';

/** A home in which every agent's command is `test/fixtures/agent.mjs`, with a temporary folder of its own. */
export function homeWithAgents() {
  const home = scratchHome();
  const script = `#!/bin/sh\nexec '${process.execPath}' '${fixturePath('agent.mjs')}' "$@"\n`;
  for (const name of ['agent', 'claude', 'codex', 'copilot', 'opencode', 'pi'])
    chmodSync(home.write(`bin/${name}`, script), 0o755);
  mkdirSync(home.path('tmp'));
  Object.assign(home.env, { PATH: home.path('bin') + delimiter + home.env.PATH, TMPDIR: home.path('tmp') });
  return { ...home, temporaryFiles: () => readdirSync(home.path('tmp')) };
}
