import type { Entry } from '../../contract/entry';
import { isSecretName } from '../../contract/sensitive';
import { textsOf, type EntryText } from './variables';

/** A part of one of an entry's texts that looks like a key or password. */
export interface Credential extends EntryText {
  /** The variable, header, flag or query parameter that gives it away. */
  name: string;
  value: string;
  /** Where `value` starts in `text`. */
  index: number;
}

type Found = Pick<Credential, 'name' | 'value' | 'index'>;

const URL_PASSWORD = /:\/\/[^\s/:@]*:(?<value>[^\s/]+)@/dg;
const QUERY_PARAMETER = /[?&;](?<name>[\w.-]+)=(?<value>[^\s&;#]+)/dg;
const AUTH_SCHEME = /^(?:Bearer|Basic|Token) +/i;
/** `--token=x`, `TOKEN=x` after `docker -e`, and `Authorization: x` after `--header`. */
const NAMED_ARGUMENT = /^(?:--env=|--header=)?-{0,2}(?<name>\w[\w-]*)(?:=|: *(?!\/\/))/;

function namedValue({ text, field, key }: EntryText, args: string[]): Found | undefined {
  let name = typeof key === 'string' ? key : undefined;
  let index = 0;
  if (field === 'args') {
    const flag = /^--?(\w[\w-]*)$/.exec(args[(key as number) - 1] ?? '')?.[1];
    const inline = NAMED_ARGUMENT.exec(text);
    if (flag && isSecretName(flag) && !text.startsWith('-')) name = flag;
    else if (inline) [name, index] = [inline.groups!.name, inline[0].length];
  }
  if (!name || !isSecretName(name)) return undefined;
  index += AUTH_SCHEME.exec(text.slice(index))?.[0].length ?? 0;
  return { name, index, value: text.slice(index) };
}

function inUrls(text: string): Found[] {
  return [...text.matchAll(URL_PASSWORD), ...text.matchAll(QUERY_PARAMETER)]
    .map(({ groups, indices }) => ({
      name: groups!.name ?? 'password',
      value: groups!.value!,
      index: indices!.groups!.value![0],
    }))
    .filter(({ name }) => isSecretName(name));
}

/** Those of one text may overlap: a whole value comes before the parts of it. */
export function findCredentials(entry: Entry): Credential[] {
  return textsOf(entry).flatMap((place) =>
    [namedValue(place, entry.args ?? []), ...inUrls(place.text)].flatMap((found) =>
      found?.value ? [{ ...place, ...found }] : [],
    ),
  );
}
