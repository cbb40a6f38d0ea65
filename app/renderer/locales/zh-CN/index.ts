import type { ResourceKey } from 'i18next';

export const files = import.meta.glob<ResourceKey>('./*.json', { eager: true, import: 'default' });

export const [messages] = Object.values(
  import.meta.glob<Record<string, string>>('./messages.ts', { eager: true, import: 'messages' }),
);
