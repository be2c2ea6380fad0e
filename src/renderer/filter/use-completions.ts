import { completeAt, valueCompletion, type CompletionSite } from '@shared/filter/complete.ts';
import { formatCount } from '../format/numbers.ts';
import { useServiceQuery } from '../service/use-service-query.ts';

/** What could stand at the caret, values from the logs included. Without a caret, nothing. */
export function useCompletions(text: string, caret: number | undefined): CompletionSite {
  const site = caret === undefined ? { start: 0, end: 0, completions: [] } : completeAt(text, caret);
  const { lookup } = site;
  const { answer } = useServiceQuery('suggestValues', lookup ?? { key: 'server', text: '' }, {
    enabled: lookup !== undefined,
  });
  if (!lookup || answer?.request.key !== lookup.key) return site;

  // The answer may be for the keystroke before, so it is narrowed here too.
  const typed = lookup.text.normalize().toLowerCase();
  const completions = answer.result
    .filter(({ value }) => value.normalize().toLowerCase().includes(typed) && value !== lookup.text)
    .map(({ value, count }) => valueCompletion(value, formatCount(count)));
  return { ...site, completions };
}
