import { generalMessages } from './general';
import { configMessages } from './config';
import { serversMessages } from './servers';
import { gatewayMessages } from './gateway';
import { clientsMessages } from './clients';
import { addMessages } from './add';
import { diagnosisMessages } from './diagnosis';
import { secretsMessages } from './secrets';
import { oauthMessages } from './oauth';
import { runsMessages } from './runs';
import { desktopMessages } from './desktop';

/** Every sentence that the core can say, by its stable code. `{{name}}` takes a parameter. */
export const messages = {
  ...generalMessages,
  ...configMessages,
  ...serversMessages,
  ...gatewayMessages,
  ...clientsMessages,
  ...addMessages,
  ...diagnosisMessages,
  ...secretsMessages,
  ...oauthMessages,
  ...runsMessages,
  ...desktopMessages,
};
