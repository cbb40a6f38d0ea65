export const clientIds = [
  'cursor',
  'claude-desktop',
  'claude-code',
  'vscode',
  'codex',
  'gemini',
  'windsurf',
  'cline',
  'roo',
  'zed',
  'opencode',
  'copilot',
] as const;

export type ClientId = (typeof clientIds)[number];
/** `doforu` is our own format, and that of pasted snippets. */
export type Dialect = ClientId | 'doforu';
