import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import styles from './button.module.css';
import { classes } from './classes';
import { Spinner } from './spinner';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'sm' | 'md';
  icon?: LucideIcon;
  /** Ignores clicks but keeps the focus, which a disabled button would lose. */
  busy?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant = 'secondary', size = 'md', icon: Icon, busy, className, children, onClick, ...rest } = props;
  return (
    <button
      type="button"
      className={classes(styles.button, styles[variant], styles[size], className)}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon size={14} />}
      {children}
    </button>
  );
}

export function IconButton({ label, className, ...rest }: ButtonProps & { label: string }): ReactNode {
  return (
    <Button variant="ghost" aria-label={label} title={label} className={classes(styles.square, className)} {...rest} />
  );
}
