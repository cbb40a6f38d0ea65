/* oxlint-disable jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll the box. */
import type { ReactNode } from 'react';
import styles from './code-block.module.css';

export function CodeBlock({ children }: { children: ReactNode }): ReactNode {
  return (
    <pre className={styles.code} tabIndex={0}>
      {children}
    </pre>
  );
}
