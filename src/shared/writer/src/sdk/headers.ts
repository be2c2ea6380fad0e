import type { IdentifyRequest } from '../options.ts';
import { asObject, isObject } from '../protocol/messages.ts';

/** The first SDK describes a request with a plain object of headers, the second with a web `Request`. */
export function headersOf(httpRequest: unknown): IdentifyRequest['headers'] | undefined {
  const { headers } = asObject(httpRequest);
  if (!isObject(headers)) return undefined;
  const entries =
    Symbol.iterator in headers ? (headers as Iterable<[string, string]>) : Object.entries(headers);
  return Object.fromEntries(Array.from(entries, ([name, value]) => [name.toLowerCase(), String(value)]));
}
