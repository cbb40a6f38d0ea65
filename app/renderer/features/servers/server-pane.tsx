import { ClipboardCopy, RotateCw, Trash2, X } from 'lucide-react';
import { Fragment, useEffect, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ServerSummary, ServerUsage } from '../../../main/contract/commands/servers';
import { closeServer, openServer, useNavigation } from '../../navigation';
import { Badge } from '../../ui/badge';
import { IconButton } from '../../ui/button';
import { Menu } from '../../ui/menu';
import { Switch } from '../../ui/switch';
import { Tabs } from '../../ui/tabs';
import { toastError } from '../../ui/toast';
import { copyReport, remove, restart, setEnabled } from './actions';
import { SettingsTab } from './form/settings-tab';
import { OverviewTab } from './overview-tab';
import { focusRow } from './server-list';
import styles from './server-pane.module.css';
import type { PaneTabs } from './servers-page';
import { StateIcon, StateWord } from './state';

interface ServerPaneProps {
  server: ServerSummary;
  usage?: ServerUsage;
  tabs: PaneTabs;
}

function close(name: string): void {
  closeServer();
  focusRow(name);
}

export function ServerPane({ server, usage, tabs }: ServerPaneProps): ReactNode {
  const { t } = useTranslation('servers');
  const tab = useNavigation((navigation) => navigation.tab);
  const { name, readOnly } = server;
  const off = server.state === 'disabled';

  useEffect(() => {
    function closeOnEscape({ key, target }: KeyboardEvent): void {
      if (key === 'Escape' && !(target as Element).closest('input, form, [role=dialog], [role=menu]')) close(name);
    }
    window.addEventListener('keydown', closeOnEscape, true);
    return () => window.removeEventListener('keydown', closeOnEscape, true);
  }, [name]);

  return (
    <section className={styles.pane} aria-label={name}>
      <div className={styles.header}>
        <h2 className="truncate">{name}</h2>
        <span className={styles.state}>
          <StateIcon server={server} />
          <StateWord server={server} />
        </span>
        {server.origin !== 'file' && <Badge>{t(`origin.${server.origin}`)}</Badge>}
        {readOnly && <Badge>{t('common:readOnly')}</Badge>}
        <div className={styles.controls}>
          <Switch
            label={t('enabled')}
            checked={!off}
            disabled={readOnly}
            onChange={(enabled) => setEnabled(name, enabled)}
          />
          <IconButton icon={RotateCw} label={t('restart')} disabled={off} onClick={() => restart(name)} />
          <Menu
            label={t('more')}
            items={[
              { label: t('copyReport'), icon: ClipboardCopy, onSelect: () => copyReport(name).catch(toastError) },
              {
                label: t('common:delete'),
                icon: Trash2,
                danger: true,
                disabled: readOnly,
                onSelect: () => remove(name),
              },
            ]}
          />
          <IconButton icon={X} label={t('common:close')} onClick={() => close(name)} />
        </div>
      </div>
      <Tabs
        label={name}
        value={tab}
        onChange={(next) => openServer(name, next)}
        tabs={(['overview', 'tools', 'logs', 'settings'] as const).map((value) => ({
          value,
          label: t(`tabs.${value}`),
        }))}
      >
        <Fragment key={name}>
          {tab === 'overview' && <OverviewTab server={server} usage={usage} />}
          {tab === 'tools' && <tabs.tools server={server} />}
          {tab === 'logs' && <tabs.logs server={server} />}
          {tab === 'settings' && <SettingsTab server={server} />}
        </Fragment>
      </Tabs>
    </section>
  );
}
