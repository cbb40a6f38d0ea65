import { t } from 'i18next';
import { call } from '../../bridge';
import { closeServer, useNavigation } from '../../navigation';
import { toast, toastChange, toastError } from '../../ui/toast';
import { setUnsaved } from './form/unsaved';

export function setEnabled(name: string, enabled: boolean): void {
  call('setEnabled', { name, enabled }).catch(toastError);
}

export function restart(name: string): void {
  call('restart', { name }).catch(toastError);
}

export function remove(name: string): void {
  call('removeServer', { name }).then((change) => {
    if (useNavigation.getState().server === name) closeServer();
    setUnsaved(name, undefined);
    toastChange(t('servers:deleted', { name }), change);
  }, toastError);
}

export async function copyReport(name: string): Promise<void> {
  const { text } = await call('report', { name });
  await navigator.clipboard.writeText(text);
  toast(t('servers:reportCopied'));
}
