import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unifiedDiff } from './diff';

const numbered = (count: number, mark = '') => Array.from({ length: count }, (_, i) => `${mark}${i + 1}\n`).join('');

test('shows a change with its line numbers and three lines around it', async () => {
  const before = numbered(100);
  expect(await unifiedDiff('f', before, before.replace('50\n', 'x\n'))).toBe(
    '--- f\n+++ f\n@@ -47,7 +47,7 @@\n 47\n 48\n 49\n-50\n+x\n 51\n 52\n 53\n',
  );
  expect(await unifiedDiff('f', before, before)).toBe('');
});

test('applying the diff gives the new text', async () => {
  const text = fc.array(fc.constantFrom('a\n', 'b\n', 'c\n'), { maxLength: 30 }).map((lines) => lines.join(''));
  const property = fc.asyncProperty(text, text, async (before, after) => {
    expect(applyPatch(before, await unifiedDiff('f', before, after))).toBe(after);
  });
  await fc.assert(property, { seed: 3 });
});

test('a rewrite of thousands of lines is still a correct diff', async () => {
  const [before, after] = ['a', 'b'].map((mark) => numbered(5) + numbered(1200, mark) + numbered(5));
  expect(applyPatch(before, await unifiedDiff('f', before, after))).toBe(after);
});
