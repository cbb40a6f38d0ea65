import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { desktop } from '../../bridge';
import { shortPath } from '../../format';
import { useStore } from '../../store';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Card, CardRow, Section } from '../../ui/page';
import { Switch } from '../../ui/switch';
import { toastError } from '../../ui/toast';
import { SwitchRow } from './preference-rows';

export function DesktopSection(): ReactNode {
  const { t } = useTranslation('settings');
  const state = useStore((store) => store.desktop);
  if (!state) return null;
  const { command, update } = state;
  return (
    <Section title={t('desktop')}>
      <Card>
        <CardRow title={t('login.title')} description={t('login.text')}>
          <Switch
            label={t('login.title')}
            checked={state.startAtLogin}
            onChange={(enabled) => void desktop?.('setStartAtLogin', { enabled }).catch(toastError)}
          />
        </CardRow>
        <SwitchRow name="notifyOnFailure" />
        {command && (
          <CardRow
            title={t('command.title')}
            description={t(command.installed && !command.onPath ? 'command.notOnPath' : 'command.text', {
              path: shortPath(command.path),
            })}
          >
            {command.installed ? (
              <Badge tone="success">{t('command.installed')}</Badge>
            ) : (
              <Button onClick={() => desktop?.('installCommand', {}).catch(toastError)}>{t('command.install')}</Button>
            )}
          </CardRow>
        )}
        {update && <SwitchRow name="checkForUpdates" />}
        {update && (
          <CardRow title={t(`update.${update.state}`, { version: update.version })}>
            {update.state === 'ready' ? (
              <Button variant="primary" onClick={() => desktop?.('restartToUpdate', {}).catch(toastError)}>
                {t('update.restart')}
              </Button>
            ) : (
              <Button
                busy={update.state === 'checking' || update.state === 'downloading'}
                onClick={() => desktop?.('checkForUpdate', {}).catch(toastError)}
              >
                {t('update.check')}
              </Button>
            )}
          </CardRow>
        )}
      </Card>
    </Section>
  );
}
