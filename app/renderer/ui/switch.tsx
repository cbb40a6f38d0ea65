import type { ReactNode } from 'react';
import styles from './switch.module.css';

interface SwitchProps {
  checked: boolean;
  onChange(checked: boolean): void;
  label: string;
  disabled?: boolean;
  tabIndex?: number;
}

/** A bare button, since long lists make one for each row as they scroll. */
export function Switch({ checked, onChange, label, ...rest }: SwitchProps): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      className={styles.switch}
      aria-checked={checked}
      aria-label={label}
      onClick={() => onChange(!checked)}
      {...rest}
    />
  );
}
