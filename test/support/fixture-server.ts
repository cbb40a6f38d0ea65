import { fixturePath } from './home';

/** An entry for `test/fixtures/server.mjs`, which lists its flags: `fixtureServer(['--tools', '3'], { lazy: true })`. */
export function fixtureServer<Fields extends object>(flags: string[] = [], fields?: Fields) {
  return { command: process.execPath, args: [fixturePath('server.mjs'), ...flags], ...(fields as Fields) };
}

const quoting = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, params } = JSON.parse(line);
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } };
  const result = { ...hello, tools: [{ name: 'quote', inputSchema: { type: 'object' } }], content: [{ type: 'text', text: line }], structuredContent: 'LINE' };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }).replace('"LINE"', () => line));
})`;

/** Answers a call with the line that carried it, as text and as its structured result. */
export const quotingServer = { command: process.execPath, args: ['-e', quoting] };
