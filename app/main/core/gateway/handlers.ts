import type { HandlersOf } from '../../contract/command';
import type { gatewayCommands } from '../../contract/commands/gateway';
import type { Services } from '../services';

export function gatewayHandlers(_services: Services): HandlersOf<typeof gatewayCommands> {
  return {} as HandlersOf<typeof gatewayCommands>; // PENDING
}
