import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

/** Each text's key with the values that it takes. Chinese has no singular, so those forms are left out. */
function shapeOf(value: unknown, key: string): string[] {
  if (typeof value !== 'string')
    return Object.entries(value as object).flatMap(([name, inner]) => shapeOf(inner, `${key}.${name}`));
  const values = [...new Set(value.match(/\{\{\w+/g))].sort();
  return key.endsWith('_one') ? [] : [`${key.replace(/_other$/, '')} ${values.join()}`];
}

function textsOf(language: string) {
  const folder = join(import.meta.dirname, language);
  return readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .flatMap((file) => shapeOf(JSON.parse(readFileSync(join(folder, file), 'utf8')), file))
    .sort();
}

test('English and Chinese have the same texts, with the same values in them', () => {
  expect(textsOf('en')).toContain('common.json.cancel ');
  expect(textsOf('zh-CN')).toEqual(textsOf('en'));
});
