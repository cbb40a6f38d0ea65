import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AppUpdater } from 'electron-updater';
import type { DesktopState } from '../contract/commands/desktop';
import type { Installation } from '../core/system/installation';

type UpdateState = NonNullable<DesktopState['update']>;

const checkEveryMs = 6 * 60 * 60 * 1000;

/** electron-builder writes the feed's file into a published build alone. A .deb or .tar.gz cannot replace itself. */
export function hasUpdateFeed({ packaged, packageDir, platform, appImage }: Installation): boolean {
  const replaceable = platform !== 'linux' || appImage !== undefined;
  return packaged && replaceable && existsSync(join(packageDir, '..', 'app-update.yml'));
}

/** Downloads in the background. An update is put in place when the user quits, or asks for the restart. */
export class Updates {
  state: UpdateState = { state: 'idle' };
  readonly #onChange: () => void;
  #updater: Promise<AppUpdater> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  setAutomatic(automatic: boolean): void {
    if (automatic === (this.#timer !== undefined)) return;
    clearInterval(this.#timer);
    this.#timer = automatic ? setInterval(() => void this.check(), checkEveryMs) : undefined;
    if (automatic) void this.check();
    // Switching updates off also holds back one that is already downloaded, except on macOS, which has staged it.
    void this.#updater?.then((updater) => (updater.autoInstallOnAppQuit = automatic));
  }

  async check(): Promise<void> {
    if (this.state.state !== 'idle' && this.state.state !== 'failed') return;
    this.#set({ state: 'checking' });
    try {
      const updater = await (this.#updater ??= this.#load());
      const found = await updater.checkForUpdates();
      if (!found?.isUpdateAvailable) return this.#set({ state: 'idle' });
      const { version } = found.updateInfo;
      this.#set({ state: 'downloading', version });
      await found.downloadPromise;
      this.#set({ state: 'ready', version });
    } catch {
      // The updater has printed the cause.
      this.#set({ state: 'failed' });
    }
  }

  /** Call once the servers have ended: the new version starts while this one is still quitting. */
  async restart(onFailure: () => void): Promise<void> {
    const updater = await this.#updater;
    updater?.once('error', onFailure);
    updater?.quitAndInstall(true, true);
  }

  async #load(): Promise<AppUpdater> {
    const { autoUpdater } = (await import('electron-updater')).default;
    // The updater would send an id that tells this installation from all others.
    autoUpdater.requestHeaders = { 'x-user-staging-id': '00000000-0000-0000-0000-000000000000' };
    return autoUpdater;
  }

  #set(state: UpdateState): void {
    this.state = state;
    this.#onChange();
  }
}
