// Where the figures lead. Each link is one step of the history.
import type { ToolName } from '@shared/contract/insights.ts';
import type { Sort } from '@shared/contract/queries.ts';
import { fieldTerm, includeTerm } from '@shared/filter/edit.ts';
import { setSort } from '../state/call-list.ts';
import { goTo } from '../state/navigation.ts';

export const narrow = (filter: string, ...terms: string[]) => terms.reduce(includeTerm, filter);

export function toolFilter(filter: string, { server, tool }: ToolName): string {
  const ofServer = narrow(filter, fieldTerm('server', server));
  return tool === null ? `${ofServer} -tool:*` : narrow(ofServer, fieldTerm('tool', tool));
}

export function showCalls(filter: string, greatestFirst: Sort['key'] = 'time'): void {
  goTo('calls', filter);
  setSort({ key: greatestFirst, descending: true });
}

/** The calls from a percentile up, if there is one. */
export const atOrAbove = (filter: string, measure: 'duration' | 'size', value: number | null) =>
  value !== null &&
  value >= 0 &&
  (() => showCalls(narrow(filter, `${measure}>=${value}`), measure === 'size' ? 'size' : 'durationMs'));

export const failedCalls = (filter: string, failed: number) =>
  failed > 0 && (() => showCalls(narrow(filter, 'is:failed')));
