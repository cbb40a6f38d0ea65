import type { MessageCode } from '../../problems';

/** The core's sentences in Simplified Chinese, for the window and the tray. */
export const zhCNMessages: Partial<Record<MessageCode, string>> = {};
