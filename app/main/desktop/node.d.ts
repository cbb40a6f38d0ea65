export {};

// Electron's Node is newer than the oldest one that the command runs on, whose types the project uses.
declare module 'module' {
  export function enableCompileCache(folder: string): unknown;
}
