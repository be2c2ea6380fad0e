import { distance } from 'fastest-levenshtein';
import { OUTCOMES } from '../contract/records.ts';
import { ITEM_STATUSES } from '../contract/triage.ts';
import {
  FILTER_KEYS,
  IS_VALUES,
  type Condition,
  type FieldKey,
  type ParsedFilter,
  type Term,
} from './terms.ts';
import { tokenize, type Token } from './tokens.ts';
import { parseDuration, parseSize, parseTimeBound } from './values.ts';

export class FilterError extends Error {
  override name = 'FilterError';
}

const OPERATORS = ['<', '<=', '>', '>='] as const;

/** The keys whose values come from a fixed set. */
const CLOSED_VALUES: Partial<Record<FieldKey, readonly string[]>> = {
  outcome: OUTCOMES,
  status: ITEM_STATUSES,
};

const MEASURES = {
  duration: { parse: parseDuration, accepted: 'a number with ms, s, m or h, as in duration>500ms' },
  size: { parse: parseSize, accepted: 'a number of characters, with k for 1,000, as in size>10k' },
};

const ACCEPTED_TIMES = 'an age (30m, 24h, 7d), today, yesterday, or a date (2026-09-15, 2026-09-15T12:00Z)';

const anyOf = (values: readonly string[]) =>
  new Intl.ListFormat('en', { type: 'disjunction' }).format(values);

/** Returns the token's condition, or else what its key accepts. */
function readCondition(token: Token): Condition | string {
  const { key, text } = token;
  if (key === undefined) return { type: 'text', text };
  // `a,` is what the box holds just before a second value is typed.
  const patterns = token.patterns.filter((pieces) => token.isQuoted || pieces.join('*') !== '');

  switch (key) {
    case 'duration':
    case 'size': {
      const operator = OPERATORS.find((known) => known === token.operator);
      const value = MEASURES[key].parse(text);
      if (!operator || value === undefined) return `>, >=, < or <= and ${MEASURES[key].accepted}`;
      return { type: 'compare', key, operator, value };
    }
    case 'since':
    case 'until': {
      const bound = parseTimeBound(text);
      return bound ? { type: 'time', key, bound } : ACCEPTED_TIMES;
    }
    case 'is': {
      const value = IS_VALUES.find((known) => known === text.toLowerCase());
      return value ? { type: 'is', value } : anyOf(IS_VALUES);
    }
    case 'error':
      return text === '' ? 'the text to look for, as in error:timeout' : { type: 'error', text };
    case 'arg':
      if (patterns.length === 0) return 'a value after the colon; * stands for any';
      return { type: 'argument', path: token.argumentPath ?? '', patterns };
    default: {
      const known = CLOSED_VALUES[key];
      const isUnknown = (pieces: string[]) =>
        pieces.length === 1 && !known?.includes(pieces.join('').toLowerCase());
      if (known && (patterns.length === 0 || patterns.some(isUnknown))) return anyOf(known);
      if (patterns.length === 0) return 'a value after the colon; * stands for any';
      return { type: 'field', key, patterns };
    }
  }
}

function findNearMiss(token: Token): string | undefined {
  if (token.key !== undefined || token.isQuoted) return undefined;
  const [, typed = '', separator = ''] = /^([a-z]{3,})([:<>=]|\.[^:]+:)/i.exec(token.text) ?? [];
  const word = typed.toLowerCase();
  if (separator.startsWith('.')) return /^arg(s|uments?)$/.test(word) ? 'arg.' : undefined;
  const hasSameLetters = (key: string) => key.split('').sort().join() === word.split('').sort().join();
  const key = FILTER_KEYS.find(
    (known) => distance(known, word) <= (known.length > 6 ? 2 : 1) || hasSameLetters(known),
  );
  return key && key + (key in MEASURES ? '>' : ':');
}

/** Reads as much as it can and never throws, so that a box can show remarks while the user types. */
export function parseFilter(filter: string): ParsedFilter {
  const parsed: ParsedFilter = { terms: [], errors: [], hints: [] };
  for (const token of tokenize(filter)) {
    const { start, end, negated } = token;
    const typed = filter.slice(start, end);
    const condition = readCondition(token);
    if (token.hasOpenQuote) {
      const message = `The quote in ${typed} is not closed. Inside quotes, write "" for one quote.`;
      parsed.errors.push({ start, end, message });
    } else if (typeof condition === 'string') {
      parsed.errors.push({
        start,
        end,
        message: `Cannot read ${typed}. ${token.key ?? ''} takes ${condition}.`,
      });
    } else {
      parsed.terms.push({ ...condition, start, end, negated });
    }
    const meant = findNearMiss(token);
    if (meant)
      parsed.hints.push({ start, end, message: `${typed} is searched as text. Did you mean ${meant}?` });
  }
  return parsed;
}

/** The terms of a filter that is about to run. */
export function requireTerms(filter: string): Term[] {
  const { terms, errors } = parseFilter(filter);
  if (errors.length > 0) throw new FilterError(errors.map(({ message }) => message).join('\n'));
  return terms;
}
