import type { CallOf } from '../command';
import { addCommands } from './add';
import { clientCommands } from './clients';
import { configCommands } from './config';
import { diagnosisCommands } from './diagnosis';
import { gatewayCommands } from './gateway';
import { generalCommands } from './general';
import { oauthCommands } from './oauth';
import { secretCommands } from './secrets';
import { serverCommands } from './servers';

/** The core's commands, the same over IPC, `POST /api/mcp/<name>` and the command line. */
export const commands = {
  ...generalCommands,
  ...configCommands,
  ...serverCommands,
  ...gatewayCommands,
  ...clientCommands,
  ...addCommands,
  ...diagnosisCommands,
  ...secretCommands,
  ...oauthCommands,
};

export type Call = CallOf<typeof commands>;
