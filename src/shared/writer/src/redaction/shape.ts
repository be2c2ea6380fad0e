import { REDACTED } from './marker.ts';

export type Rule = (text: string) => string;

/**
 * Something that is recognised by its looks. To stay linear, a pattern either has a bounded length
 * or can start only once in a run of the characters that it repeats.
 */
export interface Shape {
  /** A quick search that every match also satisfies. Most text is done with after it. */
  hint: RegExp;
  pattern: RegExp;
  /** What a match becomes, where that is not simply the marker. */
  replace?: (match: string) => string;
}

export function ruleFor({ hint, pattern, replace = () => REDACTED }: Shape): Rule {
  return (text) => (hint.test(text) ? text.replace(pattern, replace) : text);
}

/** In JSON text and URLs a word may follow an escape, whose last character only looks like part of it. */
export const AFTER_ESCAPE = String.raw`(?<=\\[nrt]|\\u[\dA-Fa-f]{4}|%[\dA-F]{2})`;

/** A pattern for `source` at the start of a word. */
export const atWordStart = (source: string) =>
  new RegExp(String.raw`(?:(?<![\w-])|${AFTER_ESCAPE})(?:${source})`, 'g');
