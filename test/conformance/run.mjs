// Runs the official suites' server scenarios through the built gateway, then the client scenarios. Needs Node 24.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { registerHooks } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream';

// The test helpers import one another without extensions.
registerHooks({ resolve: (name, context, next) => next(/^\.\.?\/[^.]+$/.test(name) ? `${name}.ts` : name, context) });
const { createHome } = await import('../support/home.ts');
const { spawnServe } = await import('../support/cli.ts');

const here = import.meta.dirname;
const modernSet = ['--requirements', '2026-07-28'];

// A gateway that only returned errors would pass some scenarios, so the checks are counted too.
const RUNS = [
  { suite: 'legacy', server: 'legacy', flags: [], scenarios: 30, checks: 39 },
  { suite: 'legacy', server: 'modern', flags: [], scenarios: 30, checks: 39 },
  { suite: 'modern', server: 'legacy', flags: ['--requirements', '2025-11-25'], scenarios: 30, checks: 69 },
  { suite: 'modern', server: 'modern', flags: modernSet, scenarios: 37, checks: 120 },
];

/** The suites send no token. Host and Origin pass as they are but for the port, so the guards are still what is tested. */
async function addToken(origin, token) {
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    for (const name of ['host', 'origin']) {
      headers[name] &&= headers[name].replace(`:${proxy.address().port}`, `:${new URL(origin).port}`);
    }
    if (!headers.origin) delete headers.origin;
    const upstream = request(origin + incoming.url, { method: incoming.method, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      pipeline(answer, outgoing, () => {});
    });
    upstream.on('error', () => outgoing.destroy());
    outgoing.on('close', () => outgoing.writableEnded || upstream.destroy());
    incoming.pipe(upstream);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return proxy;
}

async function node(args, stdio) {
  const [status] = await once(spawn(process.execPath, args, { stdio }), 'exit');
  return status;
}

/** With `--requirements` the suite also runs scenarios that it does not score. */
function scoredScenarios(flags) {
  if (flags[0] !== '--requirements') return undefined;
  const list = readFileSync(join(here, 'node_modules/conformance-modern/requirements', `${flags[1]}.yaml`), 'utf8');
  return /^server:\n((?: .*\n)+)/m.exec(list)[1].match(/(?<=^ {2}- )\S+/gm);
}

async function run({ suite, server, flags, ...expected }, url, results) {
  const program = join(here, 'node_modules', `conformance-${suite}`, 'dist/index.js');
  await node([program, 'server', '--url', `${url}/servers/${server}/mcp`, '-o', results, ...flags], 'ignore');

  const scored = scoredScenarios(flags);
  const passed = { scenarios: 0, checks: 0 };
  for (const file of globSync(join(results, '*/checks.json'))) {
    const scenario = basename(dirname(file)).replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, '');
    if (scored && !scored.includes(scenario)) continue;
    const checks = JSON.parse(readFileSync(file, 'utf8'));
    const missed = checks.filter(({ status }) => status === 'FAILURE' || status === 'WARNING');
    for (const { id, status, errorMessage } of missed) console.error(`  ${scenario}: ${id}: ${errorMessage ?? status}`);
    passed.checks += checks.filter(({ status }) => status === 'SUCCESS').length;
    if (missed.length === 0) passed.scenarios++;
  }
  const counts = ['scenarios', 'checks'].map((kind) => `${passed[kind]} of ${expected[kind]} ${kind}`);
  console.log(`${[suite, 'suite', ...flags].join(' ')}, ${server} server: ${counts.join(', ')}`);
  return passed.scenarios === expected.scenarios && passed.checks === expected.checks;
}

const home = createHome();
const fixture = (...flags) => ({ command: process.execPath, args: [join(here, 'server.mjs'), ...flags] });
home.writeServers({ legacy: fixture(), modern: fixture('--modern') });
const doforu = await spawnServe(home);
const proxy = await addToken(doforu.origin, doforu.gatewayToken);
try {
  for (const [index, one] of RUNS.entries()) {
    if (!(await run(one, `http://127.0.0.1:${proxy.address().port}`, home.path(`results-${index}`))))
      process.exitCode = 1;
  }
} finally {
  proxy.close().closeAllConnections();
  await doforu.stop();
  home.remove();
}

if ((await node([join(here, 'client/run.mjs')], 'inherit')) !== 0) process.exitCode = 1;
