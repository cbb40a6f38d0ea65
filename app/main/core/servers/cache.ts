import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { ServerCapabilities } from '@modelcontextprotocol/client';
import { writeFile } from 'atomically';
import type { Definition } from '../config/definition';
import type { Masker } from '../logs/masker';
import type { Lists } from './listing';

/** All that a server said of itself. */
export interface Offer extends Lists {
  info: { name: string; version: string; protocol: string };
  modern: boolean;
  capabilities: ServerCapabilities;
  instructions?: string;
}

interface Stored {
  key?: string;
  offer?: Offer;
  lastUsed?: number;
}

const PROSE_FIELDS = new Set(['description', 'title', 'instructions']);

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/** A file name of this server's own on every system, those that ignore case or reserve `con` included. */
export function fileNameOf(name: string): string {
  const plain = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z\d][a-z\d_-]{0,63}$/.test(name);
  return plain ? name : `${name.replace(/[^\w-]/g, '_').slice(0, 40)}~${sha256(name).slice(0, 12)}`;
}

/** A hash of the unexpanded fields that decide what runs. A change to any other needs no restart. */
export function launchKey({ entry, transport, scope, baseDir, origin }: Definition): string {
  const { command, args, cwd, envFile, url, env, headers, oauth } = entry;
  const maps = [env, headers, oauth].map((map) => Object.entries(map ?? {}).sort(([a], [b]) => (a < b ? -1 : 1)));
  return sha256(JSON.stringify([transport, scope, baseDir, origin, command, args ?? [], cwd, envFile, url, maps]));
}

/** The offer with no secret in it, or nothing if hiding one would change a name or a schema. */
function withoutSecrets(offer: Offer, masker: Masker): Offer | undefined {
  const isClean = (value: unknown): boolean => {
    const json = JSON.stringify(value);
    return masker.hideKnown(json) === json;
  };
  if (isClean(offer)) return offer;
  const hideInProse = (field: string, value: unknown): unknown =>
    typeof value === 'string' && PROSE_FIELDS.has(field) ? masker.hideKnown(value) : value;
  const masked = JSON.parse(JSON.stringify(offer, hideInProse)) as Offer;
  masked.resources = masked.resources.filter(isClean);
  return isClean(masked) ? masked : undefined;
}

/** What is remembered of one server between runs. A file that cannot be read or written only costs a slower start. */
export class ServerCache {
  readonly #path: string | undefined;
  #stored: Stored = {};
  #writing: Promise<void> = Promise.resolve();

  /** With no path, nothing is remembered. */
  constructor(path?: string) {
    this.#path = path;
    try {
      const stored = (path ? JSON.parse(readFileSync(path, 'utf8')) : {}) as Stored;
      const { tools, toolWarnings, prompts, resources, resourceTemplates, info, capabilities } = stored.offer ?? {};
      const whole = info && capabilities && [tools, toolWarnings, prompts, resources, resourceTemplates].every(Array.isArray);
      this.#stored = whole ? stored : { lastUsed: stored.lastUsed };
    } catch {}
  }

  get lastUsed(): number | undefined {
    return this.#stored.lastUsed;
  }

  offerFor(key: string): Offer | undefined {
    return this.#stored.key === key ? this.#stored.offer : undefined;
  }

  saveOffer(key: string, offer: Offer, masker: Masker): void {
    if (this.#path) this.#save({ ...this.#stored, key, offer: withoutSecrets(offer, masker) });
  }

  /** Resolves when all that was saved is on disk. */
  saveLastUsed(lastUsed: number | undefined): Promise<void> {
    if (lastUsed !== this.lastUsed) this.#save({ ...this.#stored, lastUsed });
    return this.#writing;
  }

  #save(stored: Stored): void {
    const path = this.#path;
    this.#stored = stored;
    this.#writing = this.#writing.then(async () => {
      if (!path || stored !== this.#stored) return;
      try {
        await mkdir(dirname(path), { recursive: true, mode: 0o700 });
        await writeFile(path, JSON.stringify(stored), { mode: 0o600, fsync: false });
      } catch {}
    });
  }
}
