// Where the window's page comes from, and what it may not do.
import { app, protocol, session } from 'electron';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';

const SCHEME = 'tooltrail';

/** Set by `electron-vite dev`. */
const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL;

export const PAGE_URL = new URL(devServer ?? `${SCHEME}://app/`).href;

export const isOwnPage = (url: string) => url === PAGE_URL;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  // The build inlines the smallest font subsets.
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.woff2': 'font/woff2',
};

/** Only the shapes of path that the build writes, so that no URL leads out of its folder. */
const BUILT_FILE = /^\/(index\.html|assets\/\w[\w.-]*)$/;

async function serveFile(folder: string, url: string): Promise<Response> {
  const path = isOwnPage(url) ? '/index.html' : new URL(url).pathname;
  const type = CONTENT_TYPES[extname(path)];
  const body = BUILT_FILE.test(path) && (await readFile(join(folder, path)).catch(() => undefined));
  if (!type || !body) return new Response(null, { status: 404 });
  return new Response(body, {
    headers: {
      'Content-Type': type,
      'Content-Security-Policy': CONTENT_SECURITY_POLICY,
      'X-Content-Type-Options': 'nosniff',
    },
  });
}

/** Must run before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-navigate', (event) => {
      // A reload counts as a navigation.
      if (!isOwnPage(event.url)) event.preventDefault();
    });
  });
}

export function servePageFiles(folder: string): void {
  protocol.handle(SCHEME, ({ url }) => serveFile(folder, url));
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // With any language set, Chromium downloads its dictionary.
  session.defaultSession.setSpellCheckerLanguages([]);
}
