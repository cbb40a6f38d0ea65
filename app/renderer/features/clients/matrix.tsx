import { Check, GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ClientStatus } from '../../../main/contract/commands/clients';
import { Button } from '../../ui/button';
import { Section } from '../../ui/page';
import styles from './clients.module.css';

export function Matrix({
  clients,
  onDrift,
}: {
  clients: ClientStatus[];
  onDrift(client: ClientStatus, server: string): void;
}): ReactNode {
  const { t } = useTranslation('clients');
  const columns = clients.filter(({ servers }) => servers.length > 0);
  const names = [...new Set(columns.flatMap(({ servers }) => servers.map(({ name }) => name)))].sort(
    new Intl.Collator(undefined, { numeric: true }).compare,
  );
  if (names.length === 0) return null;

  function cell(client: ClientStatus, name: string): ReactNode {
    const ways = client.servers.filter((server) => server.name === name);
    if (ways.length === 0)
      return (
        <span className="muted" title={t('via.none')}>
          –
        </span>
      );
    if (ways.some(({ drifted }) => drifted)) {
      return (
        <Button size="sm" icon={GitCompareArrows} className={styles.drift} onClick={() => onDrift(client, name)}>
          {t('via.drifted')}
        </Button>
      );
    }
    if (ways.some(({ via }) => via === 'direct')) return t('via.direct');
    return (
      <span className={styles.through}>
        <Check size={14} />
        Doforu
      </span>
    );
  }

  return (
    <Section title={t('matrix')} description={t('matrixAbout')}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it. */}
      <div className={styles.matrix} tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th scope="col">{t('server')}</th>
              {columns.map(({ id, name }) => (
                <th key={id} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {names.map((name) => (
              <tr key={name}>
                <th scope="row" className="truncate" title={name}>
                  {name}
                </th>
                {columns.map((client) => (
                  <td key={client.id}>{cell(client, name)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}
