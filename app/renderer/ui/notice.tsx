import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../main/contract/problems';
import { say } from '../i18n';
import type { Tone } from './badge';
import { classes } from './classes';
import { CodeBlock } from './code-block';
import styles from './notice.module.css';
import tones from './tones.module.css';

const icons = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = 'neutral', title, actions, children }: NoticeProps): ReactNode {
  const Icon = icons[tone];
  return (
    <div className={classes(styles.notice, tones[tone])} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon size={16} />
      <div className={styles.text}>
        {title && <p className={styles.title}>{title}</p>}
        {children}
      </div>
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}

export function ProblemNotice({ problem, actions }: { problem: Problem; actions?: ReactNode }): ReactNode {
  return (
    <Notice tone="danger" actions={actions}>
      <p>{say(problem)}</p>
      {problem.evidence?.length ? <CodeBlock>{problem.evidence.join('\n')}</CodeBlock> : null}
    </Notice>
  );
}
