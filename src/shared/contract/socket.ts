// The messages between a browser and `tooltrail serve`. Routes are relative to the page.
import { z } from 'zod';
import type { PageEvent, Reply } from './host.ts';

export const SOCKET_ROUTE = 'socket';
export const DOWNLOAD_ROUTE = 'download/';

export const pageMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), id: z.int(), name: z.string(), request: z.unknown() }),
  z.object({ type: z.literal('cancel'), id: z.int() }),
]);
export type PageMessage = z.infer<typeof pageMessageSchema>;

export type ServerMessage =
  | { type: 'reply'; id: number; reply: Reply<unknown> }
  | { type: 'event'; event: PageEvent }
  | { type: 'download'; url: string };
