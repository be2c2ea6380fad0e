import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** Any port will do, because a forwarded one may differ from ours. Another name would be DNS rebinding. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export const createToken = () => randomBytes(24).toString('base64url');

function isSame(given: string, token: string): boolean {
  const [left, right] = [Buffer.from(given), Buffer.from(token)];
  return left.length === right.length && timingSafeEqual(left, right);
}

/**
 * Lets a request in or says why not. The token is the first part of every path, and not a cookie,
 * which the browser would also send to every other port of this machine.
 */
export function admit(request: IncomingMessage, token: string): { route: string } | { refusal: string } {
  const { host = '', origin } = request.headers;
  if (!LOOPBACK_HOST.test(host)) return { refusal: 'Tooltrail answers only to localhost and 127.0.0.1.' };
  if (origin !== undefined && origin !== `http://${host}`) {
    return { refusal: 'Tooltrail does not answer the pages of other sites.' };
  }
  const [, given = '', route = ''] = /^\/([^/]*)\/([^?]*)/.exec(request.url ?? '') ?? [];
  if (!isSame(given, token)) return { refusal: 'Open the whole URL that "tooltrail serve" printed.' };
  return { route };
}
