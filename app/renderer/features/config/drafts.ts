import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { desktop } from '../../bridge';

export interface Draft {
  text: string;
  /** The file as it was when the editing began. */
  base: { text: string; version: string };
}

/** Unsaved edits by path. They outlive the window, but in a browser, which may be another machine's, only the tab. */
export const useDrafts = create<Record<string, Draft | undefined>>()(
  persist(() => ({}), {
    name: 'config-drafts',
    storage: createJSONStorage(() => (desktop ? localStorage : sessionStorage)),
  }),
);
