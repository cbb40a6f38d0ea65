import type { ComponentProps, ReactNode } from 'react';
import styles from './badge.module.css';
import { classes } from './classes';
import tones from './tones.module.css';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

export function Badge({ tone = 'neutral', className, ...rest }: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return <span className={classes(styles.badge, tones[tone], className)} {...rest} />;
}
