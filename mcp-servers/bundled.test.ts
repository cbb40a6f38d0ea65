import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';

async function start(server: string) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [join(import.meta.dirname, server, 'index.js')];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  onTestFinished(() => client.close());
  return async (name: string, input: Record<string, unknown>) => {
    const { content } = await client.callTool({ name, arguments: input });
    return (content[0] as { text: string }).text;
  };
}

test('the echo server returns its text', async () => {
  const call = await start('echo-server');
  expect(await call('echo', { text: '你好' })).toBe('你好');
});

test('the time server tells the time in a zone', async () => {
  const call = await start('time-server');
  const before = Date.now();
  const { datetime } = JSON.parse(await call('get_current_time', { timezone: 'Asia/Kathmandu' }));
  expect(datetime).toMatch(/\+05:45$/);
  expect(Date.parse(datetime)).toBeGreaterThan(before - 1000);
  expect(Date.parse(datetime)).toBeLessThanOrEqual(Date.now());
  expect(await call('get_current_time', { timezone: 'Mars/Olympus' })).toContain('"Mars/Olympus" is not a time zone');
});

test('the time server converts across dates and clock changes', async () => {
  const call = await start('time-server');
  const convert = (time: string, target_timezone = 'UTC') =>
    call('convert_time', { time, source_timezone: 'America/New_York', target_timezone });

  expect(JSON.parse(await convert('2027-01-04 21:30', 'Asia/Shanghai')).target).toEqual({
    timezone: 'Asia/Shanghai',
    datetime: '2027-01-05T10:30:00+08:00',
    weekday: 'Tuesday',
  });
  expect(JSON.parse(await convert('2027-07-01 9:00')).target.datetime).toBe('2027-07-01T13:00:00+00:00');
  expect(JSON.parse(await convert('2027-11-07 01:30')).source.datetime).toBe('2027-11-07T01:30:00-04:00');
  expect(await convert('2027-03-14 02:30')).toContain('does not occur in America/New_York');
  for (const time of ['25:00', '2027-02-30 10:00', 'noon']) expect(await convert(time)).toContain('is not a time.');
});
