import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { call } from '../../bridge';
import { shortPath } from '../../format';
import { useAction, useCommand } from '../../hooks';
import { goTo } from '../../navigation';
import { useSnapshot } from '../../store';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Notice } from '../../ui/notice';
import { Card, CardRow, Section } from '../../ui/page';
import { toast } from '../../ui/toast';

export function SourceSection(): ReactNode {
  const { t } = useTranslation('settings');
  const config = useSnapshot((snapshot) => snapshot.config);
  const detected = useCommand('previewImport', {}).data?.files ?? [];
  const choose = useAction((source: { path: string; client: string } | null) => call('chooseSource', { source }));
  const reload = useAction(async () => {
    await call('reload', {});
    toast(t('source.reloaded'));
  });
  const listed = config.locations.map(({ path }) => path);
  const others = detected.filter(({ path, servers }) => servers > 0 && !listed.includes(path));

  return (
    <Section
      title={t('source.title')}
      description={t('source.order')}
      actions={
        <Button icon={RotateCw} busy={reload.busy} title={t('source.reloadHint')} onClick={() => reload.run()}>
          {t('source.reload')}
        </Button>
      }
    >
      {config.approval && (
        <Notice
          tone="warning"
          actions={
            <Button size="sm" onClick={() => goTo('servers')}>
              {t('source.review')}
            </Button>
          }
        >
          {t('source.needsApproval')}
        </Notice>
      )}
      <Card>
        {config.locations.map(({ source, path, state }) => (
          <CardRow
            key={source}
            title={t(`source.names.${source}`)}
            description={path && <code>{shortPath(path)}</code>}
          >
            {source === 'chosen' && path && (
              <Button size="sm" onClick={() => choose.run(null)}>
                {t('source.stop')}
              </Button>
            )}
            <Badge tone={state === 'in-use' ? 'success' : 'neutral'}>
              {t(`source.states.${path ? state : 'unset'}`)}
            </Badge>
          </CardRow>
        ))}
      </Card>
      {others.length > 0 && (
        <>
          <p className="muted">{t('source.others')}</p>
          <Card>
            {others.map(({ path, client, clientName, servers }) => (
              <CardRow
                key={`${client} ${path}`}
                title={
                  <>
                    {clientName}
                    <Badge>{t('source.servers', { count: servers })}</Badge>
                  </>
                }
                description={<code>{shortPath(path)}</code>}
              >
                <Button
                  size="sm"
                  aria-label={t('source.useNamed', { name: clientName })}
                  onClick={() => choose.run({ path, client })}
                >
                  {t('source.use')}
                </Button>
              </CardRow>
            ))}
          </Card>
        </>
      )}
    </Section>
  );
}
