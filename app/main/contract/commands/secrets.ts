import { z } from 'zod';
import { returns } from '../command';
import type { Problem } from '../problems';

const name = z.string().regex(/^[\w.-]+$/);

export const secretCommands = {
  /** `unavailable` says why there is no keychain. */
  listSecrets: returns<{ names: string[]; unavailable?: Problem }>().given(z.object({})),
  setSecret: returns().given(z.object({ name, value: z.string().min(1) })),
  removeSecret: returns().given(z.object({ name })),
};
