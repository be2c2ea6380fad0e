// Finds `key=value`, `key: value` and `"key": value` in text, also in JSON that sits in a JSON string.
// Every search moves forward from the end of the last one, which keeps the whole linear.
import { REDACTED } from './marker.ts';
import { takesRestOfLine } from './sensitive-keys.ts';

/** A quote, with the backslashes that up to three levels of JSON put before it. */
const QUOTE = String.raw`\\{0,7}["']`;
const OPENING_QUOTE = new RegExp(QUOTE, 'y');
const NOTHING_TO_HIDE = /^(?:null|true|false|undefined|None|True|False)?$/;

const END_OF_JSON_SCALAR = /[\s,}\]"\\]/g;
const END_OF_WORD = /[\s&;"']|\\{1,7}["nr]|[,)}\]](?=\s|$)/g;
const END_OF_LINE = /[\r\n"']|\\{1,7}["nr]/g;
/** A quote belongs to an unquoted value after these, as in `Pwd='x'`, `Secret('x')` and Python's `b'x'`. */
const BEFORE_INNER_STRING = /(?<=[=(]|(?<![\w-])[bu])/y;
/** What follows a quote that closes the text around the value, as after base64 that ends in `=`. */
const AFTER_CLOSING_QUOTE = /[\s,;:)}\]>/"'\\]|$/y;

interface Secret {
  start: number;
  end: number;
  replacement: string;
}

function indexOfPattern(text: string, pattern: RegExp, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

function matchesAt(text: string, pattern: RegExp, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

/** Where the string that `quote` opened ends: before its closing quote, or else with the line. */
function endOfString(text: string, from: number, quote: string): number {
  const escapes = quote.length - 1;
  let backslashes = 0;
  for (let index = from; index < text.length; index++) {
    const char = text[index];
    if (char === '\n') return index;
    // Each level of JSON doubles the backslashes of the levels inside it.
    if (char === quote[escapes] && backslashes % (2 * quote.length) === escapes) return index - escapes;
    backslashes = char === '\\' ? backslashes + 1 : 0;
  }
  return text.length;
}

function quoteAt(text: string, index: number): string | undefined {
  OPENING_QUOTE.lastIndex = index;
  return OPENING_QUOTE.exec(text)?.[0];
}

function endOfBrackets(text: string, from: number): number {
  let depth = 0;
  for (let index = from; index < text.length; index++) {
    const char = text[index];
    const quote = quoteAt(text, index);
    if (quote) index = endOfString(text, index + quote.length, quote) + quote.length - 1;
    else if (char === '{' || char === '[') depth++;
    else if ((char === '}' || char === ']') && --depth === 0) return index + 1;
  }
  return text.length;
}

function endOfUnquoted(text: string, from: number, ending: RegExp): number {
  let end = indexOfPattern(text, ending, from);
  for (let quote = quoteAt(text, end); quote; quote = quoteAt(text, end)) {
    const inside = end + quote.length;
    if (!matchesAt(text, BEFORE_INNER_STRING, end) || matchesAt(text, AFTER_CLOSING_QUOTE, inside)) break;
    const closing = endOfString(text, inside, quote);
    if (!text.startsWith(quote, closing)) return closing;
    end = indexOfPattern(text, ending, closing + quote.length);
  }
  return end;
}

function secretAt(text: string, start: number, key: string, keyQuote: string): Secret {
  const quote = quoteAt(text, start);
  if (quote) {
    const inside = start + quote.length;
    return { start: inside, end: endOfString(text, inside, quote), replacement: REDACTED };
  }
  // After a quoted key the marker is quoted too, so that JSON stays JSON.
  const replacement = keyQuote + REDACTED + keyQuote;
  if (text[start] === '{' || text[start] === '[')
    return { start, end: endOfBrackets(text, start), replacement };
  const ending = keyQuote ? END_OF_JSON_SCALAR : takesRestOfLine(key) ? END_OF_LINE : END_OF_WORD;
  return { start, end: endOfUnquoted(text, start, ending), replacement };
}

export function createAssignmentRedactor(keyEnding: string): (text: string) => string {
  // Starting at the sign and looking back for the key is several times faster than trying keys everywhere.
  // No key ends in a quote or a space, and saying so spares a second round through all of them.
  const assignment = new RegExp(
    String.raw`[=:](?<=(${keyEnding})(?<!["'\\ \t])(${QUOTE})?[ \t]{0,32}.)[=>]{0,2}(?:\s{1,64}(?=["{[])|[ \t]*)`,
    'gi',
  );
  return (text) => {
    let redacted = '';
    let copiedUpTo = 0;
    assignment.lastIndex = 0;
    for (let match = assignment.exec(text); match; match = assignment.exec(text)) {
      const [, key = '', keyQuote = ''] = match;
      const { start, end, replacement } = secretAt(text, assignment.lastIndex, key, keyQuote);
      assignment.lastIndex = end;
      if (NOTHING_TO_HIDE.test(text.slice(start, end))) continue;
      redacted += text.slice(copiedUpTo, start) + replacement;
      copiedUpTo = end;
    }
    return redacted + text.slice(copiedUpTo);
  };
}
