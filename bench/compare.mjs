// Doforu, mcp-hub and a direct connection, in alternating rounds. Prints medians.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { stdioClient } from './clients.mjs';
import { figure, median, medianTime, printTable, residentMiB, time, treeMiB, until } from './measure.mjs';
import { benchServer, cli, doforu, hub, scratchHome, stop } from './subjects.mjs';

const ROUNDS = Number(process.argv[2] ?? 3);
const TOOLS = 500;
const LARGE = 8 * 2 ** 20;
const twenty = (fields) =>
  Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`s${index}`, { ...benchServer(1000), ...fields }]));

const samples = {};
const record = (subject, figures) => {
  for (const [measure, value] of Object.entries(figures)) ((samples[subject] ??= {})[measure] ??= []).push(value);
};
const lists = (client, count) => until(async () => (await client.request('tools/list')).tools.length === count, 10);

async function launch(subject, home) {
  const start = performance.now();
  const child = subject.start(home);
  const client = await until(() => subject.connect(home));
  await lists(client, TOOLS);
  return { child, client, ms: performance.now() - start };
}

async function calls(client) {
  const { tools } = await client.request('tools/list');
  const call = async (input) =>
    (await client.request('tools/call', { name: tools[0].name, arguments: input })).content[0].text;
  const small = async () => assert.equal(await call({ text: 'hello' }), 'hello');
  async function many(count) {
    const worker = async () => {
      while (count-- > 0) await small();
    };
    await Promise.all(Array.from({ length: 32 }, worker));
  }
  await many(4000);
  return {
    one: await medianTime(2000, small),
    many: await medianTime(3, () => many(4000)),
    large: await medianTime(5, async () => assert.equal((await call({ bytes: LARGE })).length, LARGE)),
  };
}

async function overStdio(subject, home, args, options) {
  const open = async () => {
    const child = home.node(args, ['pipe', 'pipe', 'ignore']);
    return { child, client: await stdioClient(child, options) };
  };
  const starts = [];
  for (let run = 0; run < 7; run++) {
    let child;
    starts.push(await time(async () => ({ child } = await open())));
    await stop(child);
  }
  const { child, client } = await open();
  await client.request('tools/list');
  record(subject, { ready: median(starts), memory: residentMiB(child.pid), ...(await calls(client)) });
  await stop(child);
}

async function doforuOnly(home) {
  const modern = await doforu.connect(home, { modern: true });
  record('modern', await calls(modern));
  modern.close();
  await overStdio('bridge', home, [cli, 'stdio']);
  await overStdio('modernBridge', home, [cli, 'stdio'], { modern: true });
  const exits = (args) => medianTime(9, async () => assert.equal((await once(home.node(args), 'exit'))[0], 0));
  record('command', { node: await exits(['-e', '0']), status: await exits([cli, 'status']) });
}

async function round(name, subject) {
  const home = scratchHome(twenty());
  const first = await launch(subject, home);
  await sleep(500);
  first.client.close();
  await stop(first.child);

  const { child, client, ms } = await launch(subject, home);
  await sleep(4000);
  record(name, { first: first.ms, later: ms, memory: residentMiB(child.pid), tree: treeMiB(child.pid) });
  record(name, await calls(client));
  const servers = twenty();
  for (const added of [1, 2, 3]) {
    await sleep(1000);
    servers[`added${added}`] = benchServer(0);
    const edit = await time(async () => {
      home.writeServers(servers);
      await lists(client, TOOLS + 25 * added);
    });
    record(name, { edit });
  }
  if (subject === doforu) await doforuOnly(home);
  client.close();
  await stop(child);

  if (subject !== doforu) return;
  home.writeServers(twenty({ lazy: true }));
  const asleep = await launch(doforu, home);
  await sleep(4000);
  record(name, { asleep: treeMiB(asleep.child.pid) });
  asleep.client.close();
  await stop(asleep.child);
}

for (let index = 0; index < ROUNDS; index++) {
  const order = Object.entries({ doforu, hub });
  for (const [name, subject] of index % 2 ? order.toReversed() : order) await round(name, subject);
  await overStdio('direct', scratchHome({}), benchServer(0).args);
}

const of = (subject, measure) => median(samples[subject][measure]);
const cell = (subject, measure) => (samples[subject][measure] ? figure(of(subject, measure)) : '');
const times = (ratio) => `${ratio.toFixed(1)}×`;
const against = (label, measure, goal, ours = measure) => [
  label,
  cell('doforu', ours),
  cell('hub', measure),
  times(of('hub', measure) / of('doforu', ours)),
  goal,
];

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, ${ROUNDS} rounds`);
printTable(
  ['Measure', 'Doforu', 'mcp-hub', 'Better by', 'Goal'],
  [
    against('First launch to 500 tools listed, ms', 'first', '1×'),
    against('Later launch to 500 tools listed, ms', 'later', '5×'),
    against('One call, ms', 'one', '1.5×'),
    against('4,000 calls, 32 at once, ms', 'many', '2×'),
    against('8 MiB result, ms', 'large', '2×'),
    against('File edit to new tools listed, ms', 'edit', '2×'),
    against('Own memory, MiB', 'memory', '1×'),
    against('Process tree, asleep in Doforu and awake in mcp-hub, MiB', 'tree', '10×', 'asleep'),
  ],
);
const ways = {
  direct: 'Direct, with no gateway',
  doforu: 'HTTP, legacy client',
  modern: 'HTTP, modern client',
  bridge: 'Bridge, legacy client',
  modernBridge: 'Bridge, modern client',
};
printTable(
  ['Way in', 'One call, ms', '4,000 calls, ms', '8 MiB, ms'],
  Object.entries(ways).map(([way, label]) => [label, ...['one', 'many', 'large'].map((measure) => cell(way, measure))]),
);
const bare = of('command', 'node');
printTable(
  ['Measure', 'Doforu', 'Goal'],
  [
    ['A bare `node` start', `${figure(bare)} ms`, ''],
    ['Bridge: ready', `${cell('bridge', 'ready')} ms, ${times(of('bridge', 'ready') / bare)} that`, 'within 2×'],
    ['Bridge: memory', `${cell('bridge', 'memory')} MiB`, 'under 55'],
    ['Bridge: added to a call', `${figure(of('bridge', 'one') - of('doforu', 'one'))} ms`, 'under 0.2'],
    [
      '`doforu status`',
      `${cell('command', 'status')} ms, ${times(of('command', 'status') / bare)} that`,
      'within 2.5×',
    ],
  ],
);
