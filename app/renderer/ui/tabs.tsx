import { Tabs as Base } from '@base-ui/react/tabs';
import type { ReactNode } from 'react';
import styles from './tabs.module.css';

interface TabsProps<Value> {
  value: Value;
  onChange(value: NoInfer<Value>): void;
  label: string;
  tabs: readonly { value: Value; label: ReactNode }[];
  /** The panel of the chosen tab. */
  children: ReactNode;
}

export function Tabs<Value extends string>({ value, onChange, label, tabs, children }: TabsProps<Value>): ReactNode {
  return (
    <Base.Root className={styles.column} value={value} onValueChange={(next) => onChange(next as Value)}>
      <Base.List className={styles.list} aria-label={label} activateOnFocus>
        {tabs.map((tab) => (
          <Base.Tab key={tab.value} value={tab.value} className={styles.tab}>
            {tab.label}
          </Base.Tab>
        ))}
      </Base.List>
      <Base.Panel value={value} className={styles.column} tabIndex={-1}>
        {children}
      </Base.Panel>
    </Base.Root>
  );
}
