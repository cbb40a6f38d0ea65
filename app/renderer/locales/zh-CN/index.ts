import type { ResourceKey } from 'i18next';

export const files = import.meta.glob<ResourceKey>('./*.json', { eager: true, import: 'default' });

export { zhCNMessages as messages } from '../../../main/contract/messages/zh-CN';
