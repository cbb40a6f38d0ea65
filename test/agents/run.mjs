// Installs the real AI clients, then runs the *.check.ts files of this folder where only loopback exists.
// Needs Linux and Node 24. Arguments go to vitest: `node test/agents/run.mjs scoped-runs -t Codex`.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const here = import.meta.dirname;
const project = join(here, '../..');
const readJson = (path) => JSON.parse(readFileSync(join(here, path), 'utf8'));

function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { stdio: 'inherit', ...options });
  if (status !== 0) throw error ?? new Error(`${command} ended with status ${status}`);
}

/** With no network but loopback, no inherited variable and an empty home, a client can reach no account. */
function runIsolated(args, cwd) {
  const home = mkdtempSync(join(tmpdir(), 'doforu-agents-'));
  const PATH = [join(here, 'node_modules/.bin'), dirname(process.execPath), '/usr/bin:/bin:/usr/sbin:/sbin'].join(':');
  const namespace = process.getuid() === 0 ? '-n' : '-rn';
  try {
    run('unshare', [namespace, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...args], {
      cwd,
      env: { HOME: home, PATH, NO_COLOR: '1' },
    });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

function isInstalled([name, version]) {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(join(here, manifest)) && readJson(manifest).version === version;
}

try {
  if (!Object.entries(readJson('package.json').dependencies).every(isInstalled)) {
    run('npm', ['install', '--ignore-scripts', '--no-package-lock', '--no-audit', '--no-fund'], { cwd: here });
    // These two put their program in place with an install script, which may start it.
    runIsolated(['npm', 'rebuild', '--offline', '@anthropic-ai/claude-code', 'opencode-ai'], here);
  }
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', join(here, 'vitest.config.ts')];
  runIsolated([process.execPath, ...vitest, ...process.argv.slice(2)], project);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
