import { useEffect, useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ServerSummary } from '../../../../main/contract/commands/servers';
import { useCommand } from '../../../hooks';
import { goTo } from '../../../navigation';
import { useSnapshot } from '../../../store';
import { Button } from '../../../ui/button';
import { Loading } from '../../../ui/empty-state';
import { Notice, ProblemNotice } from '../../../ui/notice';
import styles from './form.module.css';
import { setUnsaved, useUnsaved, type Saved, type Unsaved } from './unsaved';
import { useEntryForm } from './use-entry-form';

interface EditorProps {
  server: ServerSummary;
  saved: Saved;
  /** Whether the file's entry has changed since `saved` was read. */
  outdated: boolean;
  onReload(): void;
}

const unsavedOf = ({ name, readOnly }: ServerSummary): Unsaved | undefined =>
  readOnly ? undefined : useUnsaved.getState().edits.get(name);

function Editor({ server, saved, outdated, onReload }: EditorProps): ReactNode {
  const { t } = useTranslation('servers');
  const [submitted, setSubmitted] = useState(false);
  const { name } = server;
  const earlier = unsavedOf(server);
  const form = useEntryForm({
    name,
    ...saved,
    draft: earlier?.saved === saved ? earlier.draft : undefined,
    onSaved() {
      setSubmitted(true);
      setUnsaved(name, undefined);
    },
  });
  const { draft } = form;
  const keepsEdits = form.changed && !submitted;
  useEffect(() => setUnsaved(name, keepsEdits ? { draft, saved } : undefined), [name, keepsEdits, draft, saved]);
  useEffect(() => {
    if (outdated && !keepsEdits) onReload();
  }, [outdated, keepsEdits, onReload]);

  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        void form.submit();
      }}
    >
      <div className={styles.scroller}>
        <fieldset className={styles.fields} disabled={server.readOnly}>
          {server.readOnly && <Notice>{t(server.origin === 'inline' ? 'form.inline' : 'form.readOnly')}</Notice>}
          {form.fields}
        </fieldset>
      </div>
      {!server.readOnly && (
        <div className={styles.footer}>
          {outdated && keepsEdits && (
            <Notice
              tone="warning"
              actions={
                <Button size="sm" onClick={onReload}>
                  {t('form.loadAgain')}
                </Button>
              }
            >
              {t('form.outdated')}
            </Notice>
          )}
          {form.feedback}
          <div className={styles.buttons}>
            {form.testButton}
            {form.changed && (
              <Button variant="ghost" onClick={form.reset}>
                {t('form.discard')}
              </Button>
            )}
            {form.saveButton}
          </div>
        </div>
      )}
    </form>
  );
}

/** Follows the file, but never over edits that are not saved yet. */
export function SettingsTab({ server }: { server: ServerSummary }): ReactNode {
  const { t } = useTranslation('servers');
  const revision = useSnapshot((snapshot) => snapshot.revision);
  const { data, problem } = useCommand('readEntry', { name: server.name }, revision);
  const [saved, setSaved] = useState(unsavedOf(server)?.saved);
  if (data && !saved) setSaved(data);

  if (saved) {
    const outdated = data !== undefined && data.version !== saved.version;
    return (
      <Editor key={saved.version} server={server} saved={saved} outdated={outdated} onReload={() => setSaved(data)} />
    );
  }
  if (!problem) return <Loading />;
  return (
    <div className={styles.scroller}>
      <ProblemNotice
        problem={problem}
        actions={
          <Button size="sm" onClick={() => goTo('config')}>
            {t('openFile')}
          </Button>
        }
      />
    </div>
  );
}
