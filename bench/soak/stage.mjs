import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Numbers in [0, 1) that a seed fixes. */
export function seeded(seed) {
  let state = seed;
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  return { random, pick: (items) => items[Math.floor(random() * items.length)] };
}

export const soakServer = (home, ...args) => ({
  command: process.execPath,
  args: [join(import.meta.dirname, 'server.mjs'), join(home.dir, 'runs'), ...args],
});

export const processesIn = (home) =>
  readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`HOME=${home.dir}`);
    } catch {
      return false;
    }
  });

/** Prints a finding, and fails the run unless it holds. */
export function check(holds, finding) {
  console.log(`${holds ? 'ok    ' : 'FAILED'} ${finding}`);
  if (!holds) process.exitCode = 1;
}
