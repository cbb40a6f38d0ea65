// Runs the official suites' client scenarios, one at a time, against Doforu's own connections. Needs Node 24.
import { execFileSync, spawnSync } from 'node:child_process';
import { globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const here = import.meta.dirname;
const only = process.argv[2];

// A client that does nothing passes some scenarios, so the checks are counted too.
const RUNS = [
  // That scenario's metadata names another issuer than its address, which a client must refuse.
  {
    suite: 'legacy',
    list: ['--client'],
    flags: [],
    misses: ['auth/2025-03-26-oauth-metadata-backcompat'],
    scenarios: 25,
    checks: 215,
  },
  {
    suite: 'modern',
    list: ['--requirements', '2026-07-28'],
    flags: ['--spec-version', '2026-07-28'],
    misses: [],
    scenarios: 32,
    checks: 352,
  },
];

function runScenario(program, scenario, flags) {
  const results = mkdtempSync(join(tmpdir(), 'doforu-conformance-'));
  const driver = `"${process.execPath}" "${join(here, 'driver.mjs')}"`;
  const args = ['client', '--command', driver, '--scenario', scenario, '-o', results, ...flags];
  const { status, stderr } = spawnSync(process.execPath, ['--import', join(here, 'loopback.mjs'), program, ...args]);
  const checks = globSync(join(results, '**/checks.json')).flatMap((file) => JSON.parse(readFileSync(file, 'utf8')));
  rmSync(results, { recursive: true });
  const missed = checks.filter((check) => check.status === 'FAILURE' || check.status === 'WARNING');
  return {
    passed: status === 0 && missed.length === 0,
    checks: checks.filter((check) => check.status === 'SUCCESS'),
    stderr,
  };
}

for (const { suite, list, flags, misses, ...expected } of RUNS) {
  const program = join(here, '../node_modules', `conformance-${suite}`, 'dist/index.js');
  const listing = String(execFileSync(process.execPath, [program, 'list', ...list]));
  const scenarios = /^Client scenarios.*\n((?: .*\n)+)/m.exec(listing)[1].match(/(?<=^ {2}- )\S+/gm);
  const total = { scenarios: 0, checks: 0 };
  for (const scenario of scenarios.filter((name) => name.includes(only ?? ''))) {
    const { passed, checks, stderr } = runScenario(program, scenario, flags);
    if (!passed && !misses.includes(scenario)) console.error(`${scenario} failed:\n${String(stderr)}`);
    if (!passed) continue;
    total.scenarios++;
    // The mocks repeat some checks for each request, so each counts once.
    total.checks += new Set(checks.map(({ id, name }) => `${id} ${name}`)).size;
  }
  console.log(`${suite} suite, client: ${total.scenarios} of ${scenarios.length} scenarios, ${total.checks} checks`);
  if (total.scenarios !== expected.scenarios || total.checks !== expected.checks) process.exitCode = 1;
}
