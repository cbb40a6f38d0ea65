import type { Entry } from '../../contract/entry';
import { isSecretName, secretsIn } from '../../contract/sensitive';
import { textsOf, type EntryText } from './variables';

/** A part of one of an entry's texts that looks like a key or password. */
export interface Credential extends EntryText {
  value: string;
}

const AUTH_SCHEME = /^(?:Bearer|Basic|Token) +/i;

function valuesIn({ text, field, key }: EntryText, args: string[]): string[] {
  if (typeof key === 'string' && isSecretName(key)) return [text];
  const flag = field === 'args' ? args[(key as number) - 1] : undefined;
  return secretsIn(flag && /^--?[\w-]+$/.test(flag) ? [flag, text] : [text]);
}

export function findCredentials(entry: Entry): Credential[] {
  return textsOf(entry).flatMap((place) =>
    valuesIn(place, entry.args ?? [])
      .map((value) => ({ ...place, value: value.replace(AUTH_SCHEME, '') }))
      .filter(({ value }) => value !== '' && place.text.includes(value)),
  );
}
