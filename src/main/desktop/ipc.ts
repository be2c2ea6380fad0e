import {
  pageRequests,
  pathUseSchema,
  type Handlers,
  type PageCall,
  type PageEvent,
  type PageRequest,
  type PathUse,
  type Reply,
} from '@shared/contract/host.ts';
import type { BrowserWindow, IpcMainEvent, IpcMainInvokeEvent } from 'electron';
import { z } from 'zod';
import { CHANNELS } from './channels.ts';
import { isOwnPage } from './page.ts';

const callSchema = z.tuple([z.int(), z.object(pageRequests).keyof(), z.unknown()]);
const dropSchema = z.tuple([z.array(z.string()).min(1, 'Drop files or folders from a disk.'), pathUseSchema]);

export function describeError(error: unknown): string {
  if (error instanceof z.ZodError) return error.issues.map(({ message }) => message).join('\n');
  return error instanceof Error ? error.message : String(error);
}

export function sendEvent(window: BrowserWindow, event: PageEvent): void {
  if (!window.isDestroyed() && !window.webContents.isCrashed())
    window.webContents.send(CHANNELS.event, event);
}

function dispatch<Call extends PageCall>(
  handlers: Handlers<PageCall>,
  name: Call,
  request: unknown,
  signal: AbortSignal,
) {
  // TypeScript cannot see that the schema and the handler belong to the same call.
  return handlers[name](pageRequests[name].parse(request) as PageRequest<Call>, signal);
}

/** Answers the window's page. This is the only way in, so it checks every sender and every argument. */
export function servePage(
  { webContents }: BrowserWindow,
  handlers: Promise<Handlers<PageCall>>,
  onDrop: (paths: string[], use: PathUse) => Promise<void>,
): void {
  const running = new Map<number, AbortController>();

  const isFromPage = ({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent) =>
    senderFrame === webContents.mainFrame && isOwnPage(senderFrame.url);

  function handle(channel: string, answer: (args: unknown[]) => Promise<unknown>) {
    webContents.ipc.handle(channel, async (event, ...args: unknown[]): Promise<Reply<unknown>> => {
      if (!isFromPage(event)) return { error: 'Only the Tooltrail window may call this.' };
      try {
        return { result: await answer(args) };
      } catch (error) {
        return { error: describeError(error) };
      }
    });
  }

  handle(CHANNELS.call, async (args) => {
    const [id, name, request] = callSchema.parse(args);
    const controller = new AbortController();
    running.set(id, controller);
    try {
      return await dispatch(await handlers, name, request, controller.signal);
    } finally {
      // A reloaded page counts from the start, and may have taken the id.
      if (running.get(id) === controller) running.delete(id);
    }
  });

  handle(CHANNELS.drop, async (args) => {
    await onDrop(...dropSchema.parse(args));
    return null;
  });

  webContents.ipc.on(CHANNELS.cancel, (event, id: unknown) => {
    if (isFromPage(event) && typeof id === 'number') running.get(id)?.abort();
  });

  const cancelAll = () => running.forEach((controller) => controller.abort());
  webContents.on('did-navigate', cancelAll).on('render-process-gone', cancelAll).on('destroyed', cancelAll);
}
