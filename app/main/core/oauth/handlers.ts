import type { HandlersOf } from '../../contract/command';
import type { oauthCommands } from '../../contract/commands/oauth';
import type { Services } from '../services';

export function oauthHandlers(_services: Services): HandlersOf<typeof oauthCommands> {
  return {} as HandlersOf<typeof oauthCommands>; // PENDING
}
