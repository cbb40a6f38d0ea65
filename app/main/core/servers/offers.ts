import { isDeepStrictEqual } from 'node:util';
import type { Resource } from '@modelcontextprotocol/client';
import type { Definition } from '../config/definition';
import type { Masker } from '../logs/masker';
import { launchKey, type Offer, type ServerCache } from './cache';
import type { Catalogue } from './index';
import { isAllowed } from './patterns';

/** What a server last offered as it is configured now, and the catalogues that clients get of it. */
export class Offers {
  latest: Offer | undefined;
  catalogue: Catalogue | undefined;
  readonly #cache: ServerCache;
  /** The resources of a folder's own copy are that project's, and are shown to no other. */
  readonly #resources = new Map<string, Resource[]>();
  readonly #catalogues = new Map<string, Catalogue>();
  #definition: Definition;

  constructor(definition: Definition, cache: ServerCache) {
    this.#cache = cache;
    this.#definition = definition;
    this.redefine(definition, false);
  }

  catalogueIn(workspace: string | undefined): Catalogue | undefined {
    return (workspace && this.#catalogues.get(workspace)) || this.catalogue;
  }

  redefine(definition: Definition, sameLaunch: boolean): void {
    this.#definition = definition;
    if (!sameLaunch) {
      this.latest = definition.problem ? undefined : this.#cache.offerFor(launchKey(definition));
      this.#resources.clear();
    }
    this.#build();
  }

  /** Tells whether anything has changed. */
  receive(offer: Offer, workspace: string | undefined, masker: Masker): boolean {
    const common = this.#definition.scope === 'workspace' ? { ...offer, resources: [] } : offer;
    const isNew = JSON.stringify(common) !== JSON.stringify(this.latest);
    if (!isNew && (!workspace || isDeepStrictEqual(offer.resources, this.#resources.get(workspace) ?? [])))
      return false;
    if (workspace) this.#resources.set(workspace, offer.resources);
    if (isNew) this.#cache.saveOffer(launchKey(this.#definition), (this.latest = common), masker);
    this.#build();
    return true;
  }

  #build(): void {
    this.#catalogues.clear();
    this.catalogue = undefined;
    if (!this.latest) return;
    const { allowedTools, deniedTools } = this.#definition.entry;
    const { capabilities, instructions, prompts, resources, resourceTemplates } = this.latest;
    const allowed = this.latest.tools.filter(({ name }) => isAllowed(name, allowedTools, deniedTools));
    const tools = new Map(allowed.map((tool) => [tool.name, tool]));
    this.catalogue = { capabilities, instructions, tools, prompts, resources, resourceTemplates };
    for (const [folder, own] of this.#resources) this.#catalogues.set(folder, { ...this.catalogue, resources: own });
  }
}
