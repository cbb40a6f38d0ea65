import { z } from 'zod';
import { returns } from '../command';
import type { Change } from './config';

const name = z.string().min(1);
/** `fix` is the code of one of the server's current fixes. */
const chosenFix = z.object({ name, fix: z.string() });

export const diagnosisCommands = {
  previewFix: returns<{ path: string; diff: string }>().given(chosenFix),
  applyFix: returns<Change>().given(chosenFix),
  /** Supplies the value that a `set-value` fix asks for, and starts the server again. */
  setValue: returns<Partial<Change>>().given(
    z.object({ name, valueName: z.string(), value: z.string(), store: z.enum(['keychain', 'file']) }),
  ),
  /** A redacted bug report, in Markdown. */
  report: returns<{ text: string }>().given(z.object({ name })),
};
