// The server that every subject runs: 25 tools, and as many milliseconds to start as its argument says.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const inputSchema = { type: 'object', properties: { text: { type: 'string' }, bytes: { type: 'number' } } };
const tools = Array.from({ length: 25 }, (_, index) => ({
  name: `tool_${index}`,
  description: 'Returns its text, or as many bytes of prose as it is asked for.',
  inputSchema,
}));
const LINES = {
  ascii: 'A line of a "file" as a tool might return it, with some length to it.\n',
  mixed: 'A line of a “file” from a café, as a tool might return it: 你好，世界。\n',
};
const prose = (line, bytes) => line.repeat(Math.ceil(bytes / Buffer.byteLength(line)));

const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'bench', version: '1' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools }),
  'tools/call': ({ arguments: { text, bytes, kind = 'ascii' } }) => ({
    content: [{ type: 'text', text: text ?? prose(LINES[kind], bytes) }],
  }),
};

await sleep(Math.max(0, Number(process.argv[2] ?? 0) - performance.now()));
createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const answer = results[method]
    ? { result: results[method](params) }
    : { error: { code: -32601, message: 'Not found' } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...answer })}\n`);
});
