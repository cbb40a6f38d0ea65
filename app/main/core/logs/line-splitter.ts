import { isAscii } from 'node:buffer';

const NEWLINE = 10;
const TAIL_BYTES = 256;

export interface LineHandlers {
  /** `bytes` is given for a line that spans chunks, as every long one does. */
  onLine(line: string, bytes?: Buffer): void;
  /** For a line past the limit: its first `limit` bytes and its last few. */
  onLongLine(head: Buffer[], tail: string): void;
}

/** Cuts a stream of bytes into lines, in linear time and bounded memory. */
export class LineSplitter {
  #parts: Buffer[] = [];
  #length = 0;
  #tail = Buffer.alloc(0);

  constructor(
    readonly limit: number,
    readonly handlers: LineHandlers,
  ) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      if (this.#length === 0 && end - start <= this.limit) {
        this.handlers.onLine(chunk.toString('utf8', start, end));
      } else {
        this.#keep(chunk.subarray(start, end));
        this.flush();
      }
    }
    if (start < chunk.length) this.#keep(chunk.subarray(start));
  }

  /** Ends a line that has no newline yet. */
  flush(): void {
    const [parts, length] = [this.#parts, this.#length];
    this.#parts = [];
    this.#length = 0;
    if (length > this.limit) this.handlers.onLongLine(parts, this.#tail.toString());
    else if (length > 0) {
      const bytes = Buffer.concat(parts, length);
      // Node 20 decodes Latin-1 several times faster than UTF-8.
      this.handlers.onLine(bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8'), bytes);
    }
  }

  #keep(part: Buffer): void {
    const room = this.limit - this.#length;
    if (room > 0) this.#parts.push(part.subarray(0, room));
    this.#length += part.length;
    if (this.#length > this.limit - TAIL_BYTES)
      this.#tail = Buffer.concat([this.#tail, part.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
  }
}
