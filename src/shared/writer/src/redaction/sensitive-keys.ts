/** Keys whose unquoted value may hold spaces, and so runs to the end of the line. */
const LINE_KEYS = ['authorization', 'cookie', 'connectionstring', 'passphrase'];

const SECRET_KEYS = [
  ...LINE_KEYS,
  ...['password', 'passwd', 'pwd', 'secret', 'credential', 'credentials'],
  ...['apikey', 'accesskey', 'accountkey', 'privatekey', 'secretkey', 'signingkey', 'encryptionkey'],
];

/** Words that make a following "token" a position or a count, not a credential. */
const HARMLESS_TOKENS = [
  ...['page', 'pagination', 'next', 'continuation', 'cursor', 'resumption', 'sync'],
  ...['progress', 'cancellation', 'max', 'unexpected'],
];

const SEPARATOR = '[-_. ]?';

export const normalizeKey = (key: string) => key.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

const anyOf = (keys: readonly string[]) =>
  keys.map((key) => Array.from(normalizeKey(key)).join(SEPARATOR)).join('|');

/** The source of a pattern for the end of a sensitive key, so that `dbPassword` and `X-API-Key` count. */
export function sensitiveKeyEnding(additionalKeys: readonly string[]): string {
  const token = `(?<!(?:${HARMLESS_TOKENS.join('|')})${SEPARATOR})token`;
  return `(?:${token}|${anyOf([...SECRET_KEYS, ...additionalKeys.filter(normalizeKey)])})`;
}

const LINE_KEY = new RegExp(`^(?:${anyOf(LINE_KEYS)})$`, 'i');

export const takesRestOfLine = (key: string) => LINE_KEY.test(key);
