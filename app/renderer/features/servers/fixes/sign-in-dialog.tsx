import { t } from 'i18next';
import { ExternalLink } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Problem } from '../../../../main/contract/problems';
import { call, openUrl, problemOf } from '../../../bridge';
import { Button } from '../../../ui/button';
import { CopyButton } from '../../../ui/copy-button';
import { Dialog } from '../../../ui/dialog';
import { Loading } from '../../../ui/empty-state';
import { Notice, ProblemNotice } from '../../../ui/notice';
import { toast, toastError } from '../../../ui/toast';
import { closeFix } from './open-fix';

interface Progress {
  url?: string;
  store?: 'keychain' | 'file';
  problem?: Problem;
}

async function signIn(name: string, signal: AbortSignal, report: (progress: Progress) => void): Promise<void> {
  const begun = await call('beginSignIn', { name }, { signal });
  if (signal.aborted) return;
  report(begun);
  // Without a browser here, the link can still be copied.
  openUrl(begun.url).catch(toastError);
  await call('finishSignIn', { name }, { signal });
  toast(t('servers:signIn.done', { name }));
  if (!signal.aborted) closeFix();
}

function Attempt({ name, onRetry }: { name: string; onRetry(): void }): ReactNode {
  const { t } = useTranslation('servers');
  const [{ url, store, problem }, setProgress] = useState<Progress>({});
  useEffect(() => {
    const abort = new AbortController();
    signIn(name, abort.signal, setProgress).catch((error: unknown) => setProgress({ problem: problemOf(error) }));
    return () => abort.abort();
  }, [name]);

  return (
    <Dialog
      size="sm"
      title={t('signIn.title', { name })}
      description={t('signIn.once')}
      onClose={closeFix}
      footer={
        <>
          {url && <CopyButton size="md" text={url} label={t('signIn.copyLink')} />}
          <Button onClick={closeFix}>{t('common:cancel')}</Button>
          {url && (
            <Button icon={ExternalLink} onClick={() => openUrl(url).catch(toastError)}>
              {t('signIn.reopen')}
            </Button>
          )}
          {problem && (
            <Button variant="primary" onClick={onRetry}>
              {t('common:retry')}
            </Button>
          )}
        </>
      }
    >
      {problem ? (
        <ProblemNotice problem={problem} />
      ) : (
        <Loading label={t(url ? 'signIn.waiting' : 'signIn.starting')} />
      )}
      {store === 'file' && <Notice>{t('signIn.inFile')}</Notice>}
    </Dialog>
  );
}

export function SignInDialog({ name }: { name: string }): ReactNode {
  const [attempt, setAttempt] = useState(0);
  return <Attempt key={attempt} name={name} onRetry={() => setAttempt(attempt + 1)} />;
}
