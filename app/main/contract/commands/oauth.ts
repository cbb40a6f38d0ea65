import { z } from 'zod';
import { returns } from '../command';

const named = z.object({ name: z.string().min(1) });

export const oauthCommands = {
  /** Gives the page that the caller opens. `store` is where tokens will be kept. */
  beginSignIn: returns<{ url: string; store: 'keychain' | 'file' }>().given(named),
  /** Waits until the browser has come back. */
  finishSignIn: returns().given(named),
  signOut: returns().given(named),
};
