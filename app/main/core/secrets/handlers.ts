import type { HandlersOf } from '../../contract/command';
import type { secretCommands } from '../../contract/commands/secrets';
import type { Services } from '../services';

export function secretHandlers(_services: Services): HandlersOf<typeof secretCommands> {
  return {} as HandlersOf<typeof secretCommands>; // PENDING
}
