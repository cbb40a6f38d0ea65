import { create } from 'zustand';
import type { Fix } from '../../../../main/contract/problems';

export interface OpenFix {
  name: string;
  fix: Extract<Fix, { action: 'edit' | 'set-value' }> | { action: 'sign-in' };
}

/** Kept outside the row, which loses its button as soon as the server's state changes. */
export const useOpenFix = create<{ open?: OpenFix }>(() => ({}));

export function openFix(open: OpenFix): void {
  useOpenFix.setState({ open });
}

export function closeFix(): void {
  useOpenFix.setState({ open: undefined });
}
