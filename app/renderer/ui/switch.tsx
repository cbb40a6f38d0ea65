import { Switch as Base } from '@base-ui/react/switch';
import type { ReactNode } from 'react';
import styles from './switch.module.css';

interface SwitchProps {
  checked: boolean;
  onChange(checked: boolean): void;
  label: string;
  disabled?: boolean;
  tabIndex?: number;
}

export function Switch({ onChange, label, ...rest }: SwitchProps): ReactNode {
  return (
    <Base.Root
      className={styles.switch}
      aria-label={label}
      onCheckedChange={(checked) => onChange(checked)}
      {...rest}
    />
  );
}
