import type { MessageCode } from '../../problems';
import { add } from './add';
import { clients } from './clients';
import { config } from './config';
import { desktop } from './desktop';
import { diagnosis } from './diagnosis';
import { gateway } from './gateway';
import { general } from './general';
import { oauth } from './oauth';
import { secrets } from './secrets';
import { servers } from './servers';

/** The core's sentences in Simplified Chinese. Those said only at a terminal or to AI clients have none. */
export const zhCNMessages: Partial<Record<MessageCode, string>> = {
  ...add,
  ...clients,
  ...config,
  ...desktop,
  ...diagnosis,
  ...gateway,
  ...general,
  ...oauth,
  ...secrets,
  ...servers,
};
