import type { HandlersOf } from '../../contract/command';
import type { serverCommands } from '../../contract/commands/servers';
import type { Services } from '../services';

export function serverHandlers(_services: Services): HandlersOf<typeof serverCommands> {
  return {} as HandlersOf<typeof serverCommands>; // PENDING
}
