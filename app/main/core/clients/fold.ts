import { randomUUID } from 'node:crypto';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { createScanner } from 'jsonc-parser';
import { blankBom } from '../files/jsonc';
import type { KeyPath } from './raw';

const MIN_FOLDED_LENGTH = 64;
const CHARACTERS_PER_TURN = 512 * 1024;
/** Random, so that no text of the file's own can pass for a fold. */
const MARK = `… not shown ${randomUUID().slice(0, 8)}-`;
const FOLD = new RegExp(`"${MARK}(\\d+)"`, 'g');

export interface Folded {
  /** The file with a short string in place of each large value that is not wanted. */
  text: string;
  /** Puts those values back, also into an edited copy of `text`. */
  unfold(text: string): string;
}

export const unfolded = (text: string): Folded => ({ text, unfold: (edited) => edited });

/**
 * Shrinks a large JSON text to the parts that matter, so that parsing, editing and diffing stay quick. It checks the
 * whole text a piece at a time, with other work in between. A text that does not parse comes back whole.
 */
export async function foldJson(text: string, parts: KeyPath[]): Promise<Folded> {
  const scanner = createScanner(blankBom(text), true);
  const closers: string[] = [];
  const keys: KeyPath = [];
  const isWanted = (): boolean =>
    parts.some((part) => part.every((key, depth) => depth >= closers.length || key === '*' || key === keys[depth]));

  const values: string[] = [];
  let short = '';
  let copied = 0;
  let fold: { start: number; depth: number } | undefined;
  let expected: 'value' | 'key' | 'colon' | 'comma' = 'value';
  let nextTurn = 0;

  for (;;) {
    scanner.scan();
    const start = scanner.getTokenOffset();
    const token = text[start];
    if (scanner.getTokenError()) return unfolded(text);
    if (token === undefined) break;
    if (start >= nextTurn) {
      nextTurn = start + CHARACTERS_PER_TURN;
      await yieldTurn();
    }

    if (token === closers.at(-1) && (expected === 'comma' || expected === (token === '}' ? 'key' : 'value'))) {
      closers.pop();
    } else if (expected === 'value') {
      if (!fold && !isWanted()) fold = { start, depth: closers.length };
      if (token === '{' || token === '[') {
        closers.push(token === '{' ? '}' : ']');
        expected = token === '{' ? 'key' : 'value';
        continue;
      }
      if (token !== '"' && !/^(?:-?\d|(?:true|false|null)$)/.test(scanner.getTokenValue())) return unfolded(text);
    } else {
      if (expected === 'key' && token === '"') {
        if (!fold) keys[closers.length - 1] = scanner.getTokenValue();
        expected = 'colon';
      } else if (expected === 'colon' && token === ':') expected = 'value';
      else if (expected === 'comma' && token === ',' && closers.length > 0)
        expected = closers.at(-1) === '}' ? 'key' : 'value';
      else return unfolded(text);
      continue;
    }

    expected = 'comma';
    if (fold?.depth !== closers.length) continue;
    const end = scanner.getPosition();
    if (end - fold.start >= MIN_FOLDED_LENGTH) {
      short += `${text.slice(copied, fold.start)}"${MARK}${values.push(text.slice(fold.start, end)) - 1}"`;
      copied = end;
    }
    fold = undefined;
  }
  if (closers.length > 0) return unfolded(text);
  return {
    text: short + text.slice(copied),
    unfold: (edited) => edited.replace(FOLD, (_, index: string) => values[Number(index)]!),
  };
}
