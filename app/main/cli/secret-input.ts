import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';

/** Typed without echo at a terminal, else all of stdin but its last line end. An argument would show in `ps`. */
export async function readSecret(question: string): Promise<string> {
  if (!process.stdin.isTTY) return (await text(process.stdin)).replace(/\r?\n$/, '');
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  process.stderr.write(`${question} `);
  try {
    return await new Promise((resolve) => terminal.once('line', resolve).once('close', () => resolve('')));
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}
