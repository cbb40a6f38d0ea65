const GRACE_MS = 200;

/**
 * Lets the process end by itself, and ends it if something still holds it after a moment. Called straight after hard
 * work, `process.exit` can wait for ever on Node 24, for a compiler thread that itself waits for a garbage collection.
 */
export function exitSoon(): void {
  setTimeout(() => process.exit(), GRACE_MS).unref();
}
