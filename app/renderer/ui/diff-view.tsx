import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { shortPath } from '../format';
import { CodeBlock } from './code-block';
import styles from './diff-view.module.css';

/** A unified diff, without its file headers. */
export function DiffView({ diff, path }: { diff: string; path?: string }): ReactNode {
  const { t } = useTranslation();
  const all = diff.trimEnd().split(/\r?\n/);
  const firstHunk = all.findIndex((line) => line.startsWith('@@'));
  const lines = firstHunk < 0 ? [] : all.slice(firstHunk + 1).filter((line) => !line.startsWith('\\'));
  return (
    <figure className={styles.diff}>
      {path && (
        <figcaption className={styles.path}>
          <FileText size={14} />
          <span className="mono truncate">{shortPath(path)}</span>
        </figcaption>
      )}
      <CodeBlock>
        {lines.length === 0 && <span className={styles.gap}>{t('noChanges')}</span>}
        {lines.map((line, index) => {
          if (line.startsWith('+')) return <ins key={index}>{line}</ins>;
          if (line.startsWith('-')) return <del key={index}>{line}</del>;
          if (line.startsWith('@@'))
            return (
              <span key={index} className={styles.gap}>
                ⋯
              </span>
            );
          return <span key={index}>{line}</span>;
        })}
      </CodeBlock>
    </figure>
  );
}
