import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { CallRecord } from '../../../main/contract/commands/gateway';
import styles from './activity.module.css';

const shownServers = 6;

export const isError = ({ outcome }: CallRecord): boolean => outcome === 'error' || outcome === 'timeout';

export function Counts({ calls, errors }: { calls: number; errors: number }): ReactNode {
  const { t } = useTranslation('activity');
  return [t('callCount', { count: calls }), errors > 0 && t('errorCount', { count: errors })]
    .filter(Boolean)
    .join(' · ');
}

interface ChartProps {
  calls: CallRecord[];
  chosen?: string;
  onChoose(server: string | undefined): void;
}

/** Calls and errors of the busiest servers. A bar is also that server's filter. */
export function Chart({ calls, chosen, onChoose }: ChartProps): ReactNode {
  const { t } = useTranslation('activity');
  const totals = new Map(chosen === undefined ? [] : [[chosen, { calls: 0, errors: 0 }]]);
  for (const record of calls) {
    const total = totals.get(record.server) ?? { calls: 0, errors: 0 };
    totals.set(record.server, { calls: total.calls + 1, errors: total.errors + Number(isError(record)) });
  }
  const ranked = [...totals].sort(([, a], [, b]) => b.calls - a.calls);
  const most = ranked[0]?.[1].calls ?? 1;
  return (
    <section className={styles.chart} aria-label={t('chart')}>
      {ranked
        .filter(([server], rank) => rank < shownServers || server === chosen)
        .map(([server, total]) => (
          <button
            key={server}
            type="button"
            aria-pressed={server === chosen}
            onClick={() => onChoose(server === chosen ? undefined : server)}
          >
            <span className="truncate">{server}</span>
            <span className="muted">
              <Counts {...total} />
            </span>
            <span className={styles.bar}>
              <span style={{ width: `${(100 * (total.calls - total.errors)) / most}%` }} />
              <span style={{ width: `${(100 * total.errors) / most}%` }} />
            </span>
          </button>
        ))}
    </section>
  );
}
