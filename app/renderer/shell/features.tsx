import { Suspense, type ReactNode } from 'react';

export function CurrentPage(): ReactNode {
  return <Suspense />;
}

export function CurrentDialog(): ReactNode {
  return <Suspense />;
}
