import { timerDelay } from '../system/waiting';
import type { SessionOwner } from './session';
import { Supervisor, type SupervisorOptions } from './supervisor';

export interface InstanceOptions extends SupervisorOptions {
  /** Nothing: it never sleeps. */
  idleTimeoutMs(): number | undefined;
  /** Started only to list its tools, so it sleeps as soon as it has, unless someone uses it first. */
  forListing?: boolean;
  onIdle(): void;
}

/** A server's running copy for one folder, or for all, and whether anyone still needs it. */
export class Instance {
  readonly supervisor: Supervisor;
  users = 0;
  readonly #options: InstanceOptions;
  #forListing: boolean;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(owner: SessionOwner, options: InstanceOptions) {
    this.#options = options;
    this.#forListing = options.forListing ?? false;
    const onChange = (): void => {
      this.restartIdleTimer();
      if (this.#forListing && this.supervisor.status.state === 'connected') options.onIdle();
      owner.onChange();
    };
    this.supervisor = new Supervisor({ ...owner, onChange }, options);
  }

  hold(): void {
    this.users++;
    this.#forListing = false;
  }

  release(): void {
    if (--this.users === 0) this.#idleTimer?.refresh();
  }

  restartIdleTimer(): void {
    const timeoutMs = this.#options.idleTimeoutMs();
    clearTimeout(this.#idleTimer);
    this.#idleTimer =
      timeoutMs === undefined ? undefined : setTimeout(() => this.#onIdle(), timerDelay(timeoutMs)).unref();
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
    if (this.users === 0 && mayGo) this.#options.onIdle();
  }
}
