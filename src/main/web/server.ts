import { DOWNLOAD_ROUTE, SOCKET_ROUTE } from '@shared/contract/socket.ts';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import type { Service } from '../core/service/service-api.ts';
import { readPageFile } from '../page/files.ts';
import { admit, createToken } from './access.ts';
import { serveSocket } from './connection.ts';
import { Downloads } from './downloads.ts';

const LOOPBACK = '127.0.0.1';

function refuse(response: ServerResponse, status: number, reason: string) {
  return response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${reason}\n`);
}

/** Serves the window's page to a browser. Port 0 takes a free one. */
export async function startServer(service: Service, port: number) {
  const token = createToken();
  const downloads = new Downloads();

  async function respond(request: IncomingMessage, response: ServerResponse) {
    const access = admit(request, token);
    if ('refusal' in access) return refuse(response, 403, access.refusal);
    const downloadId = access.route.startsWith(DOWNLOAD_ROUTE) && access.route.slice(DOWNLOAD_ROUTE.length);
    if (downloadId && downloads.has(downloadId)) return downloads.send(downloadId, response);
    const file = await readPageFile(access.route);
    if (!file) return refuse(response, 404, 'There is no such page.');
    return response.writeHead(200, file.headers).end(file.body);
  }

  // A download that the user stops ends up here.
  const server = createServer(
    (request, response) => void respond(request, response).catch(() => response.destroy()),
  );
  server.listen(port, LOOPBACK);
  await once(server, 'listening').catch((error: unknown) => {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw isTaken ? new Error(`Port ${port} is in use. Name another with --port.`, { cause: error }) : error;
  });

  const sockets = new WebSocketServer({
    server,
    verifyClient({ req }, decide) {
      const access = admit(req, token);
      decide('route' in access && access.route === SOCKET_ROUTE, 403);
    },
  });
  sockets.on('connection', (socket) => serveSocket(socket, service, downloads));

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${token}/`,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close();
      server.closeAllConnections();
      await downloads.close();
    },
  };
}
