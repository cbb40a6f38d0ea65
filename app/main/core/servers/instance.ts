import type { SessionOwner } from './session';
import { Supervisor, type SupervisorOptions } from './supervisor';

export interface InstanceOptions extends SupervisorOptions {
  /** Nothing: it never sleeps. */
  idleTimeoutMs(): number | undefined;
  /** Whether it is only there to list its tools, unless someone uses it first. */
  isForListing(): boolean;
  onIdle(): void;
}

/** A server's running copy for one folder, or for all, and whether anyone still needs it. */
export class Instance {
  readonly supervisor: Supervisor;
  readonly #options: InstanceOptions;
  #users = 0;
  #everUsed = false;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(owner: SessionOwner, options: InstanceOptions) {
    this.#options = options;
    const onChange = (): void => {
      this.applySleepPolicy();
      owner.onChange();
    };
    this.supervisor = new Supervisor({ ...owner, onChange }, options);
  }

  hold(): void {
    this.#users++;
    this.#everUsed = true;
  }

  release(): void {
    if (--this.#users === 0) this.#idleTimer?.refresh();
  }

  applySleepPolicy(): void {
    const timeoutMs = this.#options.idleTimeoutMs();
    clearTimeout(this.#idleTimer);
    this.#idleTimer = timeoutMs === undefined ? undefined : setTimeout(() => this.#onIdle(), timeoutMs).unref();
    if (!this.#everUsed && this.#options.isForListing()) this.#onIdle();
  }

  stop(): Promise<void> {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
    return this.supervisor.stop();
  }

  /** A failure stays in view, unless it concerns only a folder that nobody works in any more. */
  #onIdle(): void {
    const { state } = this.supervisor.status;
    const mayGo = state === 'connected' || (this.#options.workspace !== undefined && state !== 'connecting');
    if (this.#users === 0 && mayGo) this.#options.onIdle();
  }
}
