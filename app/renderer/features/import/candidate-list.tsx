import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ImportCandidate } from '../../../main/contract/commands/clients';
import { shortPath } from '../../format';
import { Badge } from '../../ui/badge';
import { Checkbox } from '../../ui/field';
import styles from './import-dialog.module.css';

interface CandidateListProps {
  candidates: ImportCandidate[];
  skipped: string[];
  onChange(skipped: string[]): void;
}

export function CandidateList({ candidates, skipped, onChange }: CandidateListProps): ReactNode {
  const { t } = useTranslation('import');
  const newFirst = candidates.toSorted((a, b) => Number(a.status === 'present') - Number(b.status === 'present'));
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it.
    <ul className={styles.candidates} tabIndex={0}>
      {newFirst.map(({ name, status, sources, target }) => (
        <li key={name}>
          <Checkbox
            disabled={status === 'present'}
            checked={status !== 'present' && !skipped.includes(name)}
            onChange={(wanted) => onChange(wanted ? skipped.filter((other) => other !== name) : [...skipped, name])}
          >
            <span className={styles.candidate}>
              <strong className={status === 'present' ? 'truncate muted' : 'truncate'} title={name}>
                {name}
              </strong>
              <code className="truncate muted" title={target}>
                {shortPath(target)}
              </code>
            </span>
            {status === 'present' && <Badge>{t('present')}</Badge>}
            {status === 'renamed' && <Badge tone="warning">{t('renamed', { name: sources[0]?.name })}</Badge>}
            {[...new Set(sources.map(({ clientName }) => clientName))].map((client) => (
              <Badge key={client}>{client}</Badge>
            ))}
          </Checkbox>
        </li>
      ))}
    </ul>
  );
}
