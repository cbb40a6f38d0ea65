import { Activity, Pause, Play, SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { CallRecord } from '../../../main/contract/commands/gateway';
import { call } from '../../bridge';
import { formatDuration, formatTime } from '../../format';
import { useCursorLoop } from '../../hooks';
import { goTo } from '../../navigation';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { EmptyState, Loading } from '../../ui/empty-state';
import { SearchInput, Select } from '../../ui/field';
import { Page } from '../../ui/page';
import { VirtualList } from '../../ui/virtual-list';
import styles from './activity.module.css';
import { CallDialog } from './call-dialog';
import { Chart, Counts, isError } from './chart';

const keptCalls = 2000;
const tones = { running: 'accent', ok: 'success', error: 'danger', timeout: 'danger', cancelled: 'neutral' } as const;

/** Newest first. A call comes twice, when it begins and when it ends. */
function merge(known: CallRecord[], changed: CallRecord[]): CallRecord[] {
  const byId = new Map([...known, ...changed].map((record) => [record.id, record]));
  return [...byId.values()].sort((a, b) => b.id - a.id).slice(0, keptCalls);
}

export function ActivityPage(): ReactNode {
  const { t } = useTranslation('activity');
  const [live, setLive] = useState<CallRecord[]>();
  const [paused, setPaused] = useState<CallRecord[]>();
  const [text, setText] = useState('');
  const [server, setServer] = useState<string>();
  const [outcome, setOutcome] = useState('all');
  const [openId, setOpenId] = useState<number>();
  useCursorLoop(
    (after, signal) => call('readActivity', { after }, { signal }),
    (batch, first) => setLive((known = []) => merge(first ? [] : known, batch.calls)),
  );

  const calls = paused ?? live ?? [];
  const words = text.trim().toLowerCase();
  const shown = calls.filter(
    (record) =>
      (server === undefined || record.server === server) &&
      (outcome === 'all' || (outcome === 'error' ? isError(record) : record.outcome === outcome)) &&
      `${record.client} ${record.server} ${record.tool}`.toLowerCase().includes(words),
  );
  const open = [...(live ?? []), ...calls].find(({ id }) => id === openId);
  const actions = calls.length > 0 && (
    <>
      <SearchInput className={styles.filter} value={text} onChange={setText} label={t('common:filter')} />
      <Select
        aria-label={t('outcome')}
        value={outcome}
        onChange={(next) => setOutcome(next)}
        options={['all', 'ok', 'error', 'running', 'cancelled'].map((value) => ({
          value,
          label: t(`outcomes.${value}`),
        }))}
      />
      <Button icon={paused ? Play : Pause} onClick={() => setPaused(paused ? undefined : live)}>
        {t(paused ? 'resume' : 'pause')}
      </Button>
    </>
  );

  return (
    <Page
      flush
      title={t('common:pages.activity')}
      actions={actions}
      summary={calls.length > 0 && <Counts calls={calls.length} errors={calls.filter(isError).length} />}
    >
      {!live && <Loading />}
      {live && calls.length === 0 && (
        <EmptyState icon={Activity} title={t('none')} description={t('noneHint')}>
          <Button onClick={() => goTo('clients')}>{t('connect')}</Button>
        </EmptyState>
      )}
      {calls.length > 0 && (
        <>
          <Chart calls={calls} chosen={server} onChoose={setServer} />
          <div className={`${styles.row} ${styles.head}`} aria-hidden>
            {['time', 'client', 'server', 'tool', 'duration', 'outcome'].map((column) => (
              <span key={column}>{t(column)}</span>
            ))}
          </div>
          {shown.length === 0 && <EmptyState icon={SearchX} title={t('noMatch')} description={t('noMatchHint')} />}
          {shown.length > 0 && (
            <VirtualList items={shown} label={t('calls')} rowHeight={32} keyOf={({ id }) => id}>
              {(record) => (
                <button type="button" className={styles.row} onClick={() => setOpenId(record.id)}>
                  <span className="muted">{formatTime(record.time)}</span>
                  <span className="truncate">{record.client}</span>
                  <span className="truncate">{record.server}</span>
                  <span className="mono truncate">{record.tool}</span>
                  <span className="muted">
                    {record.durationMs === undefined ? '–' : formatDuration(record.durationMs)}
                  </span>
                  <span>
                    <Badge tone={tones[record.outcome]}>{t(`outcomes.${record.outcome}`)}</Badge>
                  </span>
                </button>
              )}
            </VirtualList>
          )}
        </>
      )}
      {open && <CallDialog record={open} onClose={() => setOpenId(undefined)} />}
    </Page>
  );
}
