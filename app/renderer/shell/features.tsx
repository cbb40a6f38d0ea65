import { lazy, Suspense, type ComponentType, type ReactNode } from 'react';
import { ServersPage } from '../features/servers/servers-page';
import { closeDialog, useNavigation, type PageId } from '../navigation';
import { ErrorBoundary } from './error-boundary';

// Only the list of servers is needed at the start. Everything else loads when it is first shown.
const LogsTab = lazy(async () => ({ default: (await import('../features/logs/logs-tab')).LogsTab }));
const NewServerDialog = lazy(async () => ({
  default: (await import('../features/servers/form/new-server-dialog')).NewServerDialog,
}));
const ImportDialog = lazy(async () => ({ default: (await import('../features/import/import-dialog')).ImportDialog }));

const pages: Partial<Record<PageId, ComponentType>> = {
  servers: () => <ServersPage tabs={{ tools: () => null, logs: LogsTab }} />,
};

export function CurrentPage(): ReactNode {
  const page = useNavigation((navigation) => navigation.page);
  const Page = pages[page];
  return (
    <ErrorBoundary key={page}>
      <Suspense>{Page && <Page />}</Suspense>
    </ErrorBoundary>
  );
}

export function CurrentDialog(): ReactNode {
  const dialog = useNavigation((navigation) => navigation.dialog);
  return (
    <Suspense>
      {dialog?.kind === 'import' && <ImportDialog onClose={closeDialog} />}
      {dialog?.kind === 'add' && <NewServerDialog onClose={closeDialog} />}
      {dialog?.kind === 'new-server' && <NewServerDialog draft={dialog.draft} onClose={closeDialog} />}
    </Suspense>
  );
}
