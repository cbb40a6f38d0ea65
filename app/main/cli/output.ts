import { stripVTControlCharacters } from 'node:util';

/** Names, logs and descriptions come from strangers, and must not drive the terminal. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '');
}

export function say(text: string): void {
  process.stdout.write(`${plain(text)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

/** Prints the data with `--json`, and else its text. */
export function print<Data>({ json }: { json?: boolean }, data: Data, toText: (data: Data) => string): void {
  if (json) process.stdout.write(`${JSON.stringify(data, null, 2)}\n`);
  else say(toText(data));
}

const WIDE = /[\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60]/gu;

/** In terminal columns. */
const widthOf = (text: string): number => text.replace(WIDE, '  ').length;

export function table(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, widthOf(cell))));
  const pad = (cell: string, column: number): string => cell + ' '.repeat(widths[column]! - widthOf(cell));
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;
