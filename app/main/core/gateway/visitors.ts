import { randomUUID } from 'node:crypto';
import type { ConnectedClient } from '../../contract/commands/gateway';
import type { CallingClient } from './caller';
import { PRESENT_FOR_MS, summarise, type Arrival } from './parts';

interface Visitor {
  summary: ConnectedClient;
  openRequests: number;
  expiry: NodeJS.Timeout;
}

/** The modern clients that are connected. With no session to go by, requests that say the same of theirs count as one. */
export class Visitors {
  readonly #all = new Map<string, Visitor>();

  constructor(private readonly onChange: () => void) {}

  get clients(): ConnectedClient[] {
    return Array.from(this.#all.values(), ({ summary }) => summary);
  }

  /** Gives the function to call when the request has ended. */
  enter(client: CallingClient, arrival: Arrival): () => void {
    const key = JSON.stringify([client.name, client.version, arrival]);
    if (!this.#all.has(key)) {
      const expiry = setTimeout(() => {
        if (this.#all.get(key)?.openRequests === 0 && this.#all.delete(key)) this.onChange();
      }, PRESENT_FOR_MS).unref();
      this.#all.set(key, { summary: summarise(randomUUID(), Date.now(), client, arrival), openRequests: 0, expiry });
      this.onChange();
    }
    const visitor = this.#all.get(key)!;
    visitor.openRequests++;
    return () => {
      visitor.openRequests--;
      visitor.expiry.refresh();
    };
  }

  close(): void {
    for (const { expiry } of this.#all.values()) clearTimeout(expiry);
  }
}
