import { useNavigation } from '../state/navigation.ts';
import { searchPattern } from './matches.ts';

/** Hundreds of cells ask at once, and a filter without words must not make them render again. */
let last = { filter: '', pattern: searchPattern('') };

export const useSearchPattern = (): RegExp | null =>
  useNavigation(({ filter }) => {
    if (filter !== last.filter) last = { filter, pattern: searchPattern(filter) };
    return last.pattern;
  });
