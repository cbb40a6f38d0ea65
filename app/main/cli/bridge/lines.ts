import type { Readable } from 'node:stream';

export function onLines(stream: Readable, onLine: (line: Buffer) => void): void {
  let parts: Buffer[] = [];
  stream.on('data', (chunk: Buffer) => {
    let start = 0;
    for (let end; (end = chunk.indexOf(10, start)) !== -1; start = end + 1) {
      const last = chunk.subarray(start, end);
      onLine(parts.length ? Buffer.concat([...parts, last]) : last);
      parts = [];
    }
    if (start < chunk.length) parts.push(chunk.subarray(start));
  });
}

/** A client that stops reading must hold back what feeds it, and not fill our memory. */
export function holdUntilDrained(source: Readable): void {
  if (source.isPaused()) return;
  source.pause();
  process.stdout.setMaxListeners(0).once('drain', () => source.resume());
}
