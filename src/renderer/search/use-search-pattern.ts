import { useMemo } from 'react';
import { useFilter } from '../state/navigation.ts';
import { searchPattern } from './matches.ts';

export function useSearchPattern(): RegExp | null {
  const filter = useFilter();
  return useMemo(() => searchPattern(filter), [filter]);
}
