import { useEffect, useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { desktop } from '../bridge';
import { useDrafts } from '../features/config/drafts';
import { useUnsaved } from '../features/servers/form/unsaved';
import { formatList, shortPath } from '../format';
import { onDemand } from '../on-demand';
import { Button } from '../ui/button';

const Dialog = onDemand(async () => (await import('../ui/dialog')).Dialog);

function unsavedNames(): string[] {
  const files = Object.entries(useDrafts.getState()).flatMap(([path, draft]) => (draft ? [shortPath(path)] : []));
  return [...useUnsaved.getState().edits.keys(), ...files];
}

function discardAndClose(): void {
  useDrafts.setState({}, true);
  useUnsaved.setState({ edits: new Map() });
  window.close();
}

/** Asks before the window closes over unsaved edits. A browser asks in its own words; Electron would only refuse. */
export function CloseGuard(): ReactNode {
  const { t } = useTranslation();
  const [names, setNames] = useState<string[]>([]);
  useEffect(() => {
    function hold(event: BeforeUnloadEvent): void {
      const unsaved = unsavedNames();
      if (unsaved.length > 0) event.preventDefault();
      if (desktop) setNames(unsaved);
    }
    window.addEventListener('beforeunload', hold);
    return () => window.removeEventListener('beforeunload', hold);
  }, []);

  if (names.length === 0) return null;
  return (
    <Dialog
      size="sm"
      title={t('closing.title')}
      description={t('closing.text', { names: formatList(names) })}
      onClose={() => setNames([])}
      footer={
        <>
          <Button onClick={() => setNames([])}>{t('closing.stay')}</Button>
          <Button variant="danger" onClick={discardAndClose}>
            {t('closing.discard')}
          </Button>
        </>
      }
    />
  );
}
