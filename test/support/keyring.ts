import { onTestFinished } from 'vitest';
import type { Home } from './home';
import { startSecretService } from './secret-service';

export { hasKeyring } from './secret-service';

/** Gives the home a keychain until the test ends. */
export async function startKeyring(home: Home) {
  onTestFinished(await startSecretService(home));
}
