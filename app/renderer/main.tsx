import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { redeemLink } from './bridge';
import { App } from './shell/app';
import { followPreferences, followRoutes, offerImportOnFirstRun } from './shell/follow';
import { followOwner } from './store';

// A link that was used before changes nothing: the tab has its token, or the first call shows that it has none.
const redeem = (): Promise<void> => redeemLink().catch(() => {});

followPreferences();
followRoutes();
offerImportOnFirstRun();
void redeem().then(followOwner);
window.addEventListener('hashchange', () => void redeem());
createRoot(document.getElementById('root')!).render(<App />);
