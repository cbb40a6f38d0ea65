import { Menu as Base } from '@base-ui/react/menu';
import { Ellipsis, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button';
import { classes } from './classes';
import styles from './menu.module.css';

interface MenuItem {
  label: string;
  icon?: LucideIcon;
  danger?: boolean;
  disabled?: boolean;
  onSelect(): unknown;
}

interface MenuProps {
  label: string;
  items: MenuItem[];
  size?: 'sm' | 'md';
}

/** A "more" button and its menu. */
export function Menu({ label, items, size }: MenuProps): ReactNode {
  return (
    <Base.Root>
      <Base.Trigger render={<IconButton icon={Ellipsis} label={label} size={size} />} />
      <Base.Portal>
        <Base.Positioner align="end" sideOffset={4}>
          <Base.Popup className={styles.popup}>
            {items.map(({ icon: Icon, ...item }) => (
              <Base.Item
                key={item.label}
                className={classes(styles.item, item.danger && styles.danger)}
                disabled={item.disabled}
                onClick={() => item.onSelect()}
              >
                {Icon && <Icon size={14} />}
                {item.label}
              </Base.Item>
            ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
