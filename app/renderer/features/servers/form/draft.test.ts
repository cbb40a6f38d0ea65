import { expect, test } from 'vitest';
import type { Entry } from '../../../../main/contract/entry';
import { toDraft, toEntry } from './draft';

function edit(entry: Entry, fields: Entry, rest = {}) {
  return toEntry({ ...toDraft('notes', entry), fields: { ...entry, ...fields }, ...rest }, entry);
}

test.each<Entry>([
  { command: 'node', args: ['', ' a '], env: {}, allowedTools: [], note: { by: '' } },
  { command: 'node', env: JSON.parse('{"__proto__":"x","EMPTY":""}') },
  { transport: 'sse', url: 'http://localhost/', cwd: 'kept', oauth: { grantType: 'client_credentials' } },
  {},
])('an untouched entry comes back as it was: %j', (entry) => {
  expect(JSON.stringify(edit(entry, {}))).toBe(JSON.stringify(entry));
});

test('emptied fields go, and their neighbours stay', () => {
  const entry = { url: 'http://localhost/', deniedTools: ['a'], oauth: { clientId: 'id', privateKey: 'key' } };
  const changes = { deniedTools: [''], oauth: { ...entry.oauth, clientId: ' ' }, reconnect: { enabled: undefined } };
  expect(edit(entry, changes)).toStrictEqual({ url: entry.url, oauth: { privateKey: 'key' } });
});

test('another transport drops the fields of the old one', () => {
  const entry = { command: 'node', env: { A: '1' }, lazy: true };
  const url = 'http://localhost/';
  expect(edit(entry, { url }, { transport: 'http' })).toStrictEqual({ url, lazy: true });
  expect(edit(entry, { url }, { transport: 'sse' })).toStrictEqual({ url, lazy: true, transport: 'sse' });
  expect(edit(entry, { url })).toStrictEqual(entry);
});
