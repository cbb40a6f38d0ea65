import { z } from 'zod';
import { returns } from '../command';
import { entrySchema } from '../entry';
import type { Problem } from '../problems';

const name = z.string();

export const secretCommands = {
  /** `unavailable` says why there is no keychain. */
  listSecrets: returns<{ names: string[]; unavailable?: Problem }>().given(z.object({})),
  setSecret: returns().given(z.object({ name, value: z.string() })),
  /** Where an entry holds keys in plain text, such as `env.API_KEY`. `saveServer` can move them. */
  findPlainKeys: returns<{ places: string[]; unavailable?: Problem }>().given(z.object({ entry: entrySchema })),
  removeSecret: returns().given(z.object({ name })),
};
