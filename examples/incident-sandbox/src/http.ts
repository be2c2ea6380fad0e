import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  localhostHostValidation,
  localhostOriginValidation,
  toNodeHandler,
} from '@modelcontextprotocol/node';
import { createMcpHandler, type McpServer } from '@modelcontextprotocol/server';

/** Stateless streamable HTTP, for this machine only. */
export function serveHttp(createMcpServer: () => McpServer, port: number): void {
  const handle = toNodeHandler(createMcpHandler(createMcpServer));
  const guards = [localhostHostValidation(), localhostOriginValidation()];

  const server = createServer((request, response) => {
    if (!guards.every((allows) => allows(request, response))) return;
    if (request.url?.split('?')[0] !== '/mcp')
      return void response.writeHead(404).end('The server is at /mcp.\n');
    // curl accepts anything, but the SDK wants both of its types named.
    if ((request.headers.accept ?? '*/*') === '*/*')
      request.headers.accept = 'application/json, text/event-stream';
    void handle(request, response);
  });
  server.on('error', (error) => {
    console.error(`The sandbox cannot listen (${error.message}). Choose another port with --port.`);
    process.exitCode = 1;
  });
  server.listen(port, '127.0.0.1', () => {
    console.error(`Serving http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`);
  });
}
