import { contextBridge, ipcRenderer } from 'electron';
import type { IpcChannel, PreloadApi } from '../main/contract/commands/desktop';

const channel: IpcChannel = 'doforu:call';
const api: PreloadApi = { call: (name, input) => ipcRenderer.invoke(channel, name, input) };

contextBridge.exposeInMainWorld('doforu', api);
