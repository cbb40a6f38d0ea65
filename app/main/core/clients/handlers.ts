import type { HandlersOf } from '../../contract/command';
import type { clientCommands } from '../../contract/commands/clients';
import type { Services } from '../services';
import { importServers, planImport, rememberProject } from './import';

export function clientHandlers(services: Services): HandlersOf<typeof clientCommands> {
  return {
    previewImport: async (scope) => (await planImport(scope, services)).plan,
    async dryRunImport(scope) {
      const { plan, candidates } = await planImport(scope, services);
      return {
        servers: Object.fromEntries(candidates.map(({ name, entry }) => [name, entry])),
        problems: plan.problems,
      };
    },
    importServers: (scope) => importServers(scope, services),
    addProjectFolder: ({ folder }) => rememberProject(folder, services),
  } as Partial<HandlersOf<typeof clientCommands>> as HandlersOf<typeof clientCommands>; // PENDING
}
