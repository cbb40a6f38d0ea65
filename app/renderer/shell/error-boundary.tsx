import { t } from 'i18next';
import { CircleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/empty-state';

/** Keeps the sidebar working when a page throws, or when its code is gone after an update. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <EmptyState icon={CircleAlert} title={t('crashed.title')} description={this.state.error.message}>
        <Button onClick={() => location.reload()}>{t('crashed.reload')}</Button>
      </EmptyState>
    );
  }
}
