import type { HandlersOf } from '../../contract/command';
import type { clientCommands } from '../../contract/commands/clients';
import type { Services } from '../services';

export function clientHandlers(_services: Services): HandlersOf<typeof clientCommands> {
  return {} as HandlersOf<typeof clientCommands>; // PENDING
}
