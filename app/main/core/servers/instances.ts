import { message } from '../../contract/problems';
import { Instance, type InstanceOptions } from './instance';
import type { SessionOwner } from './session';
import type { Supervisor } from './supervisor';

const IDLE_TIMEOUT_MS = 600_000;

/** A server's running copies, by folder, and when they start and sleep. A shared server's has no folder. */
export class Instances {
  closed = false;
  readonly #owner: SessionOwner;
  readonly #running = new Map<string | undefined, Instance>();
  #stopping: Promise<unknown>;

  constructor(owner: SessionOwner, after: Promise<unknown> = Promise.resolve()) {
    this.#owner = owner;
    this.#stopping = after;
  }

  get supervisors(): Supervisor[] {
    return Array.from(this.#running.values(), ({ supervisor }) => supervisor);
  }

  /** Whether it runs only while it is used. */
  get startsOnCall(): boolean {
    const { server, options } = this.#owner;
    const { entry, scope } = server.definition;
    return !options.ephemeral && (scope === 'workspace' || (entry.lazy ?? options.settings.current.sleepIdleServers));
  }

  get(workspace: string | undefined): Instance | undefined {
    return this.#running.get(workspace);
  }

  /** The copy for that folder, started if need be. With `anew`, one that failed in a folder is given another try. */
  need(workspace: string | undefined, anew = false): Instance {
    const instance = this.#running.get(workspace);
    if (instance && !(anew && workspace !== undefined && instance.supervisor.status.state === 'failed'))
      return instance;
    this.#stop(workspace);
    // A program that cannot run without a folder has now been given one.
    if (workspace !== undefined && this.#running.get(undefined)?.supervisor.settled) this.#stop(undefined);
    return this.#start({ workspace });
  }

  /** With no call waiting: for good, or just to list its tools. */
  startByItself(delayMs: number): void {
    if (this.#running.size === 0) this.#start({ delayMs });
  }

  applySleepPolicy(): void {
    for (const instance of this.#running.values()) instance.applySleepPolicy();
  }

  /** Resolves when the processes have gone. */
  stopAll(): Promise<unknown> {
    if (this.#running.size > 0) this.#owner.log.event('stopped', 'info', message('log-stopped'));
    for (const workspace of this.#running.keys()) this.#stop(workspace);
    this.#owner.onChange();
    return this.#stopping;
  }

  close(): Promise<unknown> {
    this.closed = true;
    return this.stopAll();
  }

  #start(options: Pick<InstanceOptions, 'workspace' | 'delayMs'>): Instance {
    const { workspace } = options;
    const { server, log, onChange, options: pool } = this.#owner;
    const instance = new Instance(this.#owner, {
      ...options,
      after: this.#stopping,
      // Someone waits at a terminal for the cause, or the program was started with no folder just to list its tools.
      once: pool.onDemand || (server.definition.scope === 'workspace' && workspace === undefined && !pool.ephemeral),
      idleTimeoutMs: () => {
        if (pool.ephemeral || pool.onDemand) return undefined;
        return server.definition.entry.idleTimeoutMs ?? (this.startsOnCall ? IDLE_TIMEOUT_MS : undefined);
      },
      isForListing: () => workspace === undefined && this.startsOnCall && !pool.onDemand,
      onIdle: () => {
        log.event('asleep', 'info', message('log-asleep'));
        this.#stop(workspace);
        onChange();
      },
    });
    this.#running.set(workspace, instance);
    onChange();
    return instance;
  }

  #stop(workspace: string | undefined): void {
    const instance = this.#running.get(workspace);
    if (!instance) return;
    this.#running.delete(workspace);
    const [earlier, own] = [this.#stopping, instance.stop()];
    this.#stopping = earlier.then(() => own);
  }
}
