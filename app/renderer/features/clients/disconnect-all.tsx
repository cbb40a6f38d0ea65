import { useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Button } from '../../ui/button';
import { PlanDialog } from './plan-dialog';

export function DisconnectAll(): ReactNode {
  const { t } = useTranslation('clients');
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>{t('disconnectAll')}</Button>
      {open && <PlanDialog kind="disconnect" name={t('allClients')} input={{}} onClose={() => setOpen(false)} />}
    </>
  );
}
