import { Dialog as Base } from '@base-ui/react/dialog';
import { X } from 'lucide-react';
import { useRef, type ReactNode, type SubmitEvent } from 'react';
import { useTranslation } from 'react-i18next';
import { IconButton } from './button';
import { classes } from './classes';
import styles from './dialog.module.css';

interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose(): void;
  size?: 'sm' | 'md' | 'lg';
  footer?: ReactNode;
  /** Makes the dialog a form, which Enter or a `type="submit"` button sends. */
  onSubmit?(): unknown;
  children?: ReactNode;
}

/** Open for as long as it is mounted. A click outside leaves it open, since it may hold typed text. */
export function Dialog({
  title,
  description,
  onClose,
  size = 'md',
  footer,
  onSubmit,
  children,
}: DialogProps): ReactNode {
  const { t } = useTranslation();
  const popup = useRef<HTMLDivElement>(null);
  const Content = onSubmit ? 'form' : 'div';
  const firstField = (): HTMLElement | null =>
    popup.current?.querySelector<HTMLElement>('input:not([type=checkbox], [type=radio], :disabled), textarea') ??
    popup.current;

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    // React sends events up through portals, to any form that holds this dialog.
    event.stopPropagation();
    onSubmit?.();
  }

  return (
    <Base.Root open disablePointerDismissal onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className={styles.backdrop} forceRender />
        <Base.Popup ref={popup} className={classes(styles.popup, styles[size])} initialFocus={firstField}>
          <div className={styles.header}>
            <Base.Title className={styles.title}>{title}</Base.Title>
            {description && <Base.Description className="muted">{description}</Base.Description>}
          </div>
          <Content className={styles.content} onSubmit={submit}>
            {children && <div className={styles.body}>{children}</div>}
            {footer && <div className={styles.footer}>{footer}</div>}
          </Content>
          <IconButton className={styles.close} icon={X} label={t('close')} onClick={onClose} />
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}
