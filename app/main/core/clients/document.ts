import { statSync } from 'node:fs';
import { fail } from '../../contract/problems';
import { parseJsonc } from '../files/jsonc';
import { editMembers, listMembers, restoreMembers } from '../files/jsonc-edit';
import { MEGABYTE, readText } from '../files/text';
import type { Client } from './client';
import { foldJson, unfolded, type Folded } from './fold';
import { canonical, isRaw, isSame, valueAt, type KeyPath, type Raw } from './raw';

export const MAX_FILE_BYTES = 128 * MEGABYTE;

/** A client's file, read. */
export interface Document {
  client: Client;
  path: string;
  /** Absent when there is no such file. */
  text?: string;
  folded: Folded;
  data: Raw;
}

/** Sets one entry; `undefined` removes it. */
export interface EntryEdit {
  at: KeyPath;
  name: string;
  value: unknown;
}

async function parse(client: Client, text: string, path: string): Promise<Raw> {
  if (client.format === 'toml') return (await import('./toml')).parseToml(text, path);
  const data = parseJsonc(text, path);
  if (data === undefined) return {};
  return isRaw(data) ? data : fail('client-file-not-object', { path });
}

export async function toDocument(client: Client, path: string, text: string | undefined): Promise<Document> {
  const isLarge = text !== undefined && text.length > MEGABYTE;
  const folded = isLarge && client.parts ? await foldJson(text, client.parts) : unfolded(text ?? '');
  return { client, path, text, folded, data: await parse(client, folded.text, path) };
}

const known = new Map<string, { stamp: string; data: Promise<Raw> }>();

function stampOf(client: Client, path: string): string {
  try {
    const { ino, size, ctimeNs } = statSync(path, { bigint: true });
    return size > MEGABYTE ? `${client.id} ${ino} ${size} ${ctimeNs}` : '';
  } catch {
    return '';
  }
}

export async function openDocument(client: Client, path: string): Promise<Document> {
  const stamp = stampOf(client, path);
  const document = toDocument(client, path, readText(path, MAX_FILE_BYTES));
  if (!stamp) return document;
  const data = document.then((read) => structuredClone(read.data));
  data.catch(() => {});
  known.set(path, { stamp, data });
  return document;
}

/** For readers that will not write. A large file is read again only when it has changed. */
export async function readData(client: Client, path: string): Promise<Raw> {
  const last = known.get(path);
  return last?.stamp === stampOf(client, path) ? last.data : (await openDocument(client, path)).data;
}

/**
 * The document's folded text with those edits, checked by parsing it again.
 * With `original`, the entries get back the comments and layout that they have there.
 */
export async function editDocument(document: Document, edits: EntryEdit[], original?: Document): Promise<string> {
  const { client, path } = document;
  let { text } = document.folded;
  for (const key of new Set(edits.map(({ at }) => canonical(at)))) {
    const group = edits.filter(({ at }) => canonical(at) === key);
    const { at } = group[0]!;
    const values = new Map(group.map(({ name, value }) => [name, value]));
    const old = original?.folded.text;
    if (client.format === 'toml') text = (await import('./toml')).editTables(text, at[0]!, values, old);
    else if (old) text = restoreMembers(text, at, new Set(values.keys()), listMembers(old, at));
    else text = editMembers(text, at, values);
  }
  const data = await parse(client, text, path);
  const wrong = edits.find(({ at, name, value }) => !isSame(valueAt(data, [...at, name]), value));
  if (wrong) fail('client-edit-failed', { path, name: wrong.name });
  return text;
}
