import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toEditorText, toFileText } from './line-ends';

test('a file that is not edited keeps every byte', () => {
  const files = fc.array(fc.constantFrom('a', '}', '\n', '\r\n', '\r', '\uFEFF')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(files, (file) => {
      expect(toFileText(toEditorText(file), file)).toBe(file);
    }),
    { seed: 1 },
  );
});

test('a new line ends as the first does, and the others as they did', () => {
  expect(toFileText('a\nnew\nb\n', '\uFEFFa\r\nb\n')).toBe('\uFEFFa\r\nnew\r\nb\n');
});
