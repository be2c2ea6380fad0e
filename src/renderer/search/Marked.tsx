import type { ReactNode } from 'react';
import { findMatches } from './matches.ts';
import { useSearchPattern } from './use-search-pattern.ts';

/** A search for one letter would otherwise make an element of every few characters. The rest stay plain. */
const MAX_MARKS = 2000;

/** Log text, with the words that the filter looks for marked. */
export function Marked({ text }: { text: string }) {
  const pattern = useSearchPattern();
  if (!pattern) return text;

  const pieces: ReactNode[] = [];
  let position = 0;
  for (const { start, end } of findMatches(text, pattern).slice(0, MAX_MARKS)) {
    pieces.push(text.slice(position, start), <mark key={pieces.length}>{text.slice(start, end)}</mark>);
    position = end;
  }
  return [...pieces, text.slice(position)];
}
