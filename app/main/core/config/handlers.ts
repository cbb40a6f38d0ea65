import type { HandlersOf } from '../../contract/command';
import type { configCommands } from '../../contract/commands/config';
import type { Services } from '../services';

export function configHandlers(_services: Services): HandlersOf<typeof configCommands> {
  return {} as HandlersOf<typeof configCommands>; // PENDING
}
