import { Plug, RefreshCw, Undo2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ClientStatus } from '../../../main/contract/commands/clients';
import { shortPath } from '../../format';
import { useCommand } from '../../hooks';
import { say } from '../../i18n';
import { useSnapshot } from '../../store';
import { Badge } from '../../ui/badge';
import { Button, IconButton } from '../../ui/button';
import { EmptyState, Loading } from '../../ui/empty-state';
import { Field, Select } from '../../ui/field';
import { ProblemNotice } from '../../ui/notice';
import { Card, CardRow, Page, Section } from '../../ui/page';
import styles from './clients.module.css';
import { Matrix } from './matrix';
import { PlanDialog, type PlanRequest } from './plan-dialog';

/** `children` are further sections, below the clients. */
export function ClientsPage({ children }: { children?: ReactNode }): ReactNode {
  const { t } = useTranslation('clients');
  const profiles = useSnapshot((snapshot) => snapshot.profiles);
  const live = useSnapshot(({ gateway, servers }) =>
    JSON.stringify([gateway.clients, profiles, servers.map(({ name, tools }) => [name, tools])]),
  );
  const { data, problem, loading, reload } = useCommand('listClients', {}, live);
  const [showAll, setShowAll] = useState(false);
  const [request, setRequest] = useState<PlanRequest>();
  // The user may have edited a client's file meanwhile.
  useEffect(() => {
    window.addEventListener('focus', reload);
    return () => window.removeEventListener('focus', reload);
  }, [reload]);

  const all = data ?? [];
  const shown = all.filter(({ installed }) => installed || showAll);
  const choose = (input: PlanRequest['input']): void =>
    setRequest(request && { ...request, input: { ...request.input, ...input } });
  const summary = t('summary', {
    connected: all.filter((one) => one.connected).length,
    online: all.filter((one) => one.online).length,
  });
  return (
    <Page
      title={t('common:pages.clients')}
      summary={data && summary}
      actions={
        <Button icon={RefreshCw} onClick={reload}>
          {t('refresh')}
        </Button>
      }
    >
      {loading && <Loading />}
      {problem && <ProblemNotice problem={problem} />}
      {data && (
        <Section
          title={t('here')}
          description={t('hereAbout')}
          actions={
            <Button variant="ghost" size="sm" onClick={() => setShowAll(!showAll)}>
              {t(showAll ? 'showFound' : 'showAll')}
            </Button>
          }
        >
          <Card>
            {shown.length === 0 && <EmptyState icon={Plug} title={t('none')} description={t('noneHint')} />}
            {shown.map((client) => (
              <ClientRow
                key={client.id}
                client={client}
                onPlan={(kind) => setRequest({ kind, name: client.name, input: { client: client.id } })}
              />
            ))}
          </Card>
        </Section>
      )}
      <Matrix
        clients={all}
        onDrift={({ id, name }, server) =>
          setRequest({ kind: 'drift', name, input: { client: id, server, keep: 'doforu' } })
        }
      />
      {children}
      {request && (
        <PlanDialog
          {...request}
          onClose={() => {
            setRequest(undefined);
            reload();
          }}
        >
          {request.kind === 'connect' && profiles.length > 0 && (
            <Field label={t('gets')}>
              <Select
                value={request.input.profile ?? ''}
                onChange={(profile) => choose({ profile: profile || undefined })}
                options={[
                  { value: '', label: t('allServers') },
                  ...profiles.map(({ name }) => ({ value: name, label: t('profile', { name }) })),
                ]}
              />
            </Field>
          )}
          {request.input.keep && (
            <Field label={t('keep')}>
              <Select
                value={request.input.keep}
                onChange={(keep) => choose({ keep })}
                options={[
                  { value: 'doforu', label: 'Doforu' },
                  { value: 'client', label: request.name },
                ]}
              />
            </Field>
          )}
        </PlanDialog>
      )}
    </Page>
  );
}

function ClientRow({ client, onPlan }: { client: ClientStatus; onPlan(kind: PlanRequest['kind']): void }): ReactNode {
  const { t } = useTranslation('clients');
  const { name, connected, online, needsRestart, profile, tools, toolCap, problem } = client;
  const action = connected ? 'disconnect' : 'connect';
  const title = (
    <>
      {name}
      {(connected || online) && (
        <Badge tone={online ? 'success' : 'accent'}>{t(online ? 'online' : 'connected')}</Badge>
      )}
      {needsRestart && <Badge tone="warning">{t('needsRestart')}</Badge>}
      {!client.installed && <Badge>{t('notFound')}</Badge>}
    </>
  );
  const facts = [
    connected && t('tools', { count: tools }),
    profile && t('profile', { name: profile }),
    shortPath(client.path),
  ];
  const description = (
    <>
      <p>{facts.filter(Boolean).join(' · ')}</p>
      {toolCap !== undefined && tools > toolCap && (
        <p className={styles.drift}>{t('pastCap', { name, tools, cap: toolCap })}</p>
      )}
      {problem && <p className={styles.problem}>{say(problem)}</p>}
    </>
  );
  return (
    <CardRow title={title} description={description}>
      {client.canUndo && <IconButton icon={Undo2} label={t('undo.title', { name })} onClick={() => onPlan('undo')} />}
      <Button
        variant={connected ? 'secondary' : 'primary'}
        aria-label={t(`${action}.title`, { name })}
        onClick={() => onPlan(action)}
      >
        {t(`${action}.action`)}
      </Button>
    </CardRow>
  );
}
