import type { Dispatch } from '../contract/dispatch';
import { message, toProblem } from '../contract/problems';
import type { Doforu } from '../http/owner';

/** The way to the servers, for as long as the app runs: when their owner ends, the next call attaches or owns anew. */
export class StandingLink {
  readonly #attachOrOwn: () => Promise<Doforu>;
  #attempt: Promise<Doforu> | undefined;
  #closed = false;

  constructor(attachOrOwn: () => Promise<Doforu>) {
    this.#attachOrOwn = attachOrOwn;
  }

  /** Attaches or owns ahead of the first call, which reports a failure. */
  open(): void {
    (this.#attempt ??= this.#attachOrOwn()).catch(() => {});
  }

  /** A call that fails is never sent again, since it may have run. */
  readonly dispatch: Dispatch = async (name, input, options) => {
    if (this.#closed) return { ok: false, problem: message('app-quitting') };
    const attempt = (this.#attempt ??= this.#attachOrOwn());
    try {
      const doforu = await attempt;
      const reply = await doforu.dispatch(name, input, options);
      const lost = !reply.ok && reply.problem.code === 'owner-unreachable' && !options?.signal?.aborted;
      if (lost && !doforu.core && this.#forget(attempt)) await doforu.close();
      return reply;
    } catch (error) {
      this.#forget(attempt);
      return { ok: false, problem: toProblem(error) };
    }
  };

  /** The core, when this process is the owner. */
  async core(): Promise<Doforu['core']> {
    return (await this.#current())?.core;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await (await this.#current())?.close('quit');
  }

  async #current(): Promise<Doforu | undefined> {
    return this.#attempt?.catch(() => undefined);
  }

  #forget(attempt: Promise<Doforu>): boolean {
    if (this.#attempt !== attempt) return false;
    this.#attempt = undefined;
    return true;
  }
}
