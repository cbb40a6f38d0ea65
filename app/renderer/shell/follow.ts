import { setLanguage } from '../i18n';
import { goTo, openDialog, openServer } from '../navigation';
import { useStore } from '../store';

export function followPreferences(): void {
  useStore.subscribe(({ snapshot, desktop }) => {
    const { theme = 'system', language = 'system' } = snapshot?.preferences ?? {};
    if (document.documentElement.dataset.theme !== theme) document.documentElement.dataset.theme = theme;
    void setLanguage(language, desktop?.locale ?? navigator.language);
  });
}

/** Goes where the tray, the menu or a notification asks. */
export function followRoutes(): void {
  useStore.subscribe(({ desktop }, before) => {
    const route = desktop?.route;
    if (!route || route.id === before.desktop?.route?.id) return;
    if (route.page === 'add' || route.page === 'import') openDialog({ kind: route.page });
    else if (route.server === undefined) goTo(route.page);
    else openServer(route.server, route.tab ?? 'overview');
  });
}
