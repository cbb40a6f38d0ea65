import { useId, type ReactNode } from 'react';
import styles from './page.module.css';

interface PageProps {
  title: string;
  summary?: ReactNode;
  actions?: ReactNode;
  /** The content fills the page and scrolls itself. */
  flush?: boolean;
  children: ReactNode;
}

export function Page({ title, summary, actions, flush, children }: PageProps): ReactNode {
  return (
    <>
      <header className={styles.header}>
        <h1 className={styles.title}>{title}</h1>
        <div className={styles.summary}>{summary}</div>
        {actions}
      </header>
      <div className={flush ? styles.flush : styles.padded}>{children}</div>
    </>
  );
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, description, actions, children }: SectionProps): ReactNode {
  const id = useId();
  return (
    <section className={styles.section} aria-labelledby={id}>
      <div className={styles.sectionHeader}>
        <div className={styles.text}>
          <h2 id={id} className={styles.sectionTitle}>
            {title}
          </h2>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** A box that draws a line between its children. */
export function Card({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.card}>{children}</div>;
}

interface CardRowProps {
  title: ReactNode;
  description?: ReactNode;
  /** The controls, at the right. */
  children?: ReactNode;
}

export function CardRow({ title, description, children }: CardRowProps): ReactNode {
  return (
    <div className={styles.row}>
      <div className={styles.text}>
        <div className={styles.rowTitle}>{title}</div>
        {description && <div className={styles.rowDescription}>{description}</div>}
      </div>
      {children}
    </div>
  );
}
