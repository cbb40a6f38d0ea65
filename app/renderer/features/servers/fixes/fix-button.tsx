import { ExternalLink } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import type { Fix } from '../../../../main/contract/problems';
import { openUrl } from '../../../bridge';
import { say } from '../../../i18n';
import { openServer } from '../../../navigation';
import { Button } from '../../../ui/button';
import { toastError } from '../../../ui/toast';
import { restart } from '../actions';
import { openFix } from './open-fix';

function begin(name: string, fix: Fix): void {
  if (fix.action === 'retry') restart(name);
  else if (fix.action === 'open-form') openServer(name, 'settings');
  else if (fix.action === 'open-url') openUrl(fix.url).catch(toastError);
  else openFix({ name, fix });
}

export function FixButton({
  name,
  fix,
  ...rest
}: ComponentProps<typeof Button> & { name: string; fix: Fix }): ReactNode {
  return (
    <Button icon={fix.action === 'open-url' ? ExternalLink : undefined} onClick={() => begin(name, fix)} {...rest}>
      <span className="truncate">{say(fix)}</span>
    </Button>
  );
}
