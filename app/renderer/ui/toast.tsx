import { Toast } from '@base-ui/react/toast';
import { t } from 'i18next';
import { CircleAlert, CircleCheck, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Change } from '../../main/contract/commands/config';
import { call, problemOf } from '../bridge';
import { say } from '../i18n';
import { Button, IconButton } from './button';
import styles from './toast.module.css';

const manager = Toast.createToastManager();

export function toast(text: string, { undo }: { undo?: () => Promise<unknown> } = {}): void {
  const id = manager.add({
    title: text,
    timeout: undo ? 12_000 : 4000,
    actionProps: undo && {
      children: t('undo'),
      onClick() {
        manager.close(id);
        undo().catch(toastError);
      },
    },
  });
}

export function toastError(error: unknown): void {
  manager.add({ title: say(problemOf(error)), type: 'error', timeout: 12_000 });
}

/** Tells of a write to `mcp.json`, and offers to take it back. */
export function toastChange(text: string, { changeId }: Partial<Change>): void {
  toast(text, { undo: changeId === undefined ? undefined : () => call('undoChange', { changeId }) });
}

function ToastList(): ReactNode {
  const { t } = useTranslation();
  return (
    <Toast.Viewport className={styles.viewport} aria-label={t('notifications')}>
      {Toast.useToastManager().toasts.map((item) => (
        <Toast.Root key={item.id} toast={item} className={styles.toast} swipeDirection={[]}>
          {item.type === 'error' ? (
            <CircleAlert size={16} color="var(--danger)" />
          ) : (
            <CircleCheck size={16} color="var(--success)" />
          )}
          <Toast.Title className={styles.text} render={<p />} />
          <Toast.Action render={<Button size="sm" />} />
          <IconButton size="sm" icon={X} label={t('dismiss')} onClick={() => manager.close(item.id)} />
        </Toast.Root>
      ))}
    </Toast.Viewport>
  );
}

export function Toasts(): ReactNode {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        <ToastList />
      </Toast.Portal>
    </Toast.Provider>
  );
}
