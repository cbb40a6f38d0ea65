import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ClientId, ClientPlan } from '../../../main/contract/commands/clients';
import { call } from '../../bridge';
import { useAction, useCommand } from '../../hooks';
import { say } from '../../i18n';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { DiffView } from '../../ui/diff-view';
import { Loading } from '../../ui/empty-state';
import { Notice, ProblemNotice } from '../../ui/notice';
import { toast } from '../../ui/toast';
import styles from './clients.module.css';

const planners = {
  connect: 'planConnect',
  disconnect: 'planDisconnect',
  undo: 'planUndo',
  drift: 'planResolveDrift',
} as const;

/** More would push the diff out of sight. */
const shownNames = 24;

export interface PlanRequest {
  kind: keyof typeof planners;
  /** Of the client, for the title. */
  name: string;
  input: { client?: ClientId; profile?: string; server?: string; keep?: 'doforu' | 'client' };
}

/** Shows what a write to clients' files would do, and does exactly that. `children` are the choices that shape it. */
export function PlanDialog({
  kind,
  name,
  input,
  onClose,
  children,
}: PlanRequest & { onClose(): void; children?: ReactNode }): ReactNode {
  const { t } = useTranslation('clients');
  const { data: plan, problem, loading, reload } = useCommand(planners[kind], input);
  const words = { name, server: input.server };
  const apply = useAction(
    async ({ planId }: ClientPlan) => {
      // A plan is refused when a file has changed, and the next one shows the file as it is now.
      await call('applyClientPlan', { planId }).catch((error: unknown) => {
        reload();
        throw error;
      });
      toast(t(`${kind}.done`, words));
      onClose();
    },
    { inline: true },
  );
  const footer = (
    <>
      <Button onClick={onClose}>{t('common:cancel')}</Button>
      <Button
        variant="primary"
        busy={apply.busy}
        disabled={!plan?.files.length}
        onClick={() => plan && apply.run(plan)}
      >
        {t(`${kind}.action`)}
      </Button>
    </>
  );
  const fewOf = (list: string[]): ReactNode => (
    <span title={list.join(', ')}>
      {list.slice(0, shownNames).join(', ')}
      {list.length > shownNames && t('andMore', { count: list.length - shownNames })}
    </span>
  );
  const names = (label: string, list: string[]): ReactNode =>
    list.length > 0 && (
      <div>
        <dt>{t(label, { count: list.length })}</dt>
        <dd>{fewOf(list)}</dd>
      </div>
    );
  return (
    <Dialog
      size="lg"
      title={t(`${kind}.title`, words)}
      description={t(`${kind}.about`, words)}
      onClose={onClose}
      footer={footer}
    >
      {children}
      {apply.problem && <ProblemNotice problem={apply.problem} />}
      {problem && (
        <ProblemNotice
          problem={problem}
          actions={
            <Button size="sm" onClick={reload}>
              {t('common:retry')}
            </Button>
          }
        />
      )}
      {loading && <Loading label={t('planning')} />}
      {plan && (
        <>
          <dl className={styles.facts}>
            {names(kind === 'connect' ? 'movedIn' : 'movedBack', plan.moved)}
            {names('gained', plan.gained)}
            {plan.kept.length > 0 && (
              <div>
                <dt>{t('kept', { count: plan.kept.length })}</dt>
                {[...Map.groupBy(plan.kept, ({ reason, cause }) => say(reason) + (cause ? say(cause) : ''))].map(
                  ([reason, entries]) => (
                    <dd key={reason}>
                      {fewOf(entries.map((entry) => entry.name))} · <span className="muted">{reason}</span>
                    </dd>
                  ),
                )}
              </div>
            )}
          </dl>
          {plan.notes.map((note, index) => (
            <Notice key={index}>{say(note)}</Notice>
          ))}
          {plan.files.map((file) => (
            <DiffView key={file.path} {...file} />
          ))}
          {plan.files.length === 0 && <Notice>{t('nothingToChange')}</Notice>}
        </>
      )}
    </Dialog>
  );
}
