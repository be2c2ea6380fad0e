import type { PageEvent, Transport } from '@shared/contract/host.ts';
import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CHANNELS } from './channels.ts';

const transport: Transport = {
  call: (id, name, request) => ipcRenderer.invoke(CHANNELS.call, id, name, request),
  cancel: (id) => ipcRenderer.send(CHANNELS.cancel, id),
  subscribe(listener) {
    const forward = (_: unknown, event: PageEvent) => listener(event);
    ipcRenderer.on(CHANNELS.event, forward);
    return () => void ipcRenderer.off(CHANNELS.event, forward);
  },
  dropFiles(files, use) {
    // A File that a script made up has no path, so the page cannot name a path this way.
    const paths = files.map((file) => webUtils.getPathForFile(file)).filter((path) => path !== '');
    return ipcRenderer.invoke(CHANNELS.drop, paths, use);
  },
};

contextBridge.exposeInMainWorld('tooltrail', transport);
