import { useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Preferences } from '../../../main/contract/settings';
import { maskUrl } from '../../../main/contract/sensitive';
import { call } from '../../bridge';
import { useAction, useCommand } from '../../hooks';
import { useSnapshot } from '../../store';
import { Button } from '../../ui/button';
import { Select } from '../../ui/field';
import { CardRow } from '../../ui/page';
import { SecretInput } from '../../ui/secret-input';
import { Switch } from '../../ui/switch';
import { toast, toastError } from '../../ui/toast';
import styles from './settings-page.module.css';

function setPreferences(changes: Partial<Preferences>): void {
  call('setPreferences', changes).catch(toastError);
}

export function SwitchRow({
  name,
}: {
  name: 'sleepIdleServers' | 'keepCallPayloads' | 'notifyOnFailure' | 'checkForUpdates';
}): ReactNode {
  const { t } = useTranslation('settings');
  const checked = useSnapshot(({ preferences }) => preferences[name]);
  return (
    <CardRow title={t(`${name}.title`)} description={t(`${name}.text`)}>
      <Switch label={t(`${name}.title`)} checked={checked} onChange={(value) => setPreferences({ [name]: value })} />
    </CardRow>
  );
}

export function ChoiceRow<Name extends 'language' | 'theme'>({
  name,
  choices,
}: {
  name: Name;
  choices: Preferences[Name][];
}): ReactNode {
  const { t } = useTranslation('settings');
  const chosen = useSnapshot(({ preferences }) => preferences[name]);
  const options = choices.map((value) => ({ value, label: t(`choices.${value}`) }));
  return (
    <CardRow title={t(name)}>
      <Select<string>
        className={styles.choice}
        aria-label={t(name)}
        value={chosen}
        options={options}
        onChange={(value) => setPreferences({ [name]: value })}
      />
    </CardRow>
  );
}

export function ProxyRow(): ReactNode {
  const { t } = useTranslation('settings');
  const saved = useCommand('preferences', {});
  const [typed, setTyped] = useState<string>();
  const proxy = typed ?? saved.data?.proxy ?? '';
  const save = useAction(async () => {
    await call('setPreferences', { proxy: proxy.trim() });
    saved.reload();
    toast(t('proxy.saved'));
  });
  return (
    <CardRow title={t('proxy.title')} description={t('proxy.text')}>
      <form
        className={styles.proxy}
        onSubmit={(event) => {
          event.preventDefault();
          void save.run();
        }}
      >
        <SecretInput
          aria-label={t('proxy.title')}
          placeholder="http://127.0.0.1:7890"
          pattern="\s*https?://.+"
          title={t('proxy.form')}
          secret={maskUrl(proxy) !== proxy}
          value={proxy}
          onChange={setTyped}
        />
        <Button type="submit" disabled={proxy.trim() === (saved.data?.proxy ?? '')}>
          {t('common:save')}
        </Button>
      </form>
    </CardRow>
  );
}
