import type { Readable } from 'node:stream';

/** A client that stops reading must hold back what feeds it, and not fill our memory. */
export function holdUntilDrained(source: Readable): void {
  if (source.isPaused()) return;
  source.pause();
  process.stdout.setMaxListeners(0).once('drain', () => source.resume());
}
