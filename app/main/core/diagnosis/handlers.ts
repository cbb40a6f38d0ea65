import type { HandlersOf } from '../../contract/command';
import type { diagnosisCommands } from '../../contract/commands/diagnosis';
import type { Services } from '../services';

export function diagnosisHandlers(_services: Services): HandlersOf<typeof diagnosisCommands> {
  return {} as HandlersOf<typeof diagnosisCommands>; // PENDING
}
