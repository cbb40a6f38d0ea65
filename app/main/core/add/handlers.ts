import type { HandlersOf } from '../../contract/command';
import type { addCommands } from '../../contract/commands/add';
import type { Services } from '../services';

export function addHandlers(_services: Services): HandlersOf<typeof addCommands> {
  return {} as HandlersOf<typeof addCommands>; // PENDING
}
