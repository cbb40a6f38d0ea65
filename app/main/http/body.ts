import type { IncomingMessage } from 'node:http';
import { fail } from '../contract/problems';

export async function readBody(incoming: IncomingMessage, limit = Infinity): Promise<Buffer> {
  const refuse = (): never => fail('request-too-large', { limit: `${limit / 2 ** 20} MB` });
  if (Number(incoming.headers['content-length']) > limit) refuse();
  const chunks: Buffer[] = [];
  let size = 0;
  // Left open on refusal, so that the answer can still be sent.
  for await (const chunk of incoming.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > limit) refuse();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}
