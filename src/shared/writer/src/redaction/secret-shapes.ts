import { REDACTED } from './marker.ts';
import { atWordStart, type Shape } from './shape.ts';

/** Each provider's prefix, and the least number of characters that follow it. */
const PROVIDER_KEYS: [prefix: string, length: number][] = [
  ['sk-', 20], // OpenAI, Anthropic
  ['[sr]k_(?:live|test)_|whsec_', 16], // Stripe
  ['gh[pousr]_|github_pat_', 20],
  ['glpat-', 20],
  ['xox[abeprs]-|xapp-', 10], // Slack
  ['AIza|GOCSPX-|ya29\\.', 24], // Google
  ['npm_|hf_|pypi-', 30],
];

const providerKey = PROVIDER_KEYS.map(([prefix, length]) => `(?:${prefix})[\\w-]{${length}}[\\w-]*`).join(
  '|',
);

/** Tells a random string from words, as in "sk-learn-compatible-estimators" or "bearer authentication". */
const looksRandom = (text: string) => /\d|[a-z][A-Z]/.test(text);

/** Private keys span lines, so they must go before any rule that could take only the first. */
export const PRIVATE_KEY_BLOCK: Shape = {
  hint: /PRIVATE KEY/,
  // A block whose end is missing runs to the end of the text.
  pattern: /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[^]*?(?:-----END [A-Z ]{1,50}-----|$)/g,
};

export const SECRET_SHAPES: Shape[] = [
  {
    hint: /bearer /i,
    pattern: /(?<=bearer {1,4})[\w.~+/-]{8}[\w.~+/=-]*/gi,
    replace: (match) => (looksRandom(match) || match.length > 20 ? REDACTED : match),
  },
  { hint: /eyJ/, pattern: atWordStart(String.raw`eyJ[\w-]+\.[\w-]+\.[\w.-]*[\w-]`) },
  {
    // Looking back from the prefixes' last character is faster than searching for each of them.
    hint: new RegExp(`[-_.](?<=${PROVIDER_KEYS.map(([prefix]) => prefix).join('|')})|AIza`),
    pattern: atWordStart(providerKey),
    replace: (match) =>
      looksRandom(match) || !/[-_].+[-_].+[-_]/.test(match.slice(0, 40)) ? REDACTED : match,
  },
  { hint: /A[KS]IA/, pattern: atWordStart(String.raw`A[KS]IA[A-Z\d]{16}\b`) },
  {
    // The password in a URL. Digits before a query are a port.
    hint: /:\/\//,
    pattern: /:\/\/[^\s/:"]*:(?!\d+[?#])[^\s/"]+@/g,
    replace: (match) => `${match.slice(0, match.indexOf(':', 1))}:${REDACTED}@`,
  },
];
