import type { PageRequest, PageResult } from '@shared/contract/host.ts';
import type { ServiceCall } from '@shared/contract/service.ts';
import { keepPreviousData, notifyManager, QueryClient, useQuery } from '@tanstack/react-query';
import { useGeneration } from '../state/live.ts';
import { call } from './client.ts';

// By default an answer waits for a timer, behind whatever frame is due.
notifyManager.setScheduler(queueMicrotask);

export const queryClient = new QueryClient({
  defaultOptions: {
    // A request pins its data, so an answer never ages. It is dropped once nothing shows it.
    queries: { staleTime: Infinity, gcTime: 0, retry: false, networkMode: 'always' },
  },
});

export interface Answer<Call extends ServiceCall> {
  request: PageRequest<Call>;
  generation: string;
  result: PageResult<Call>;
}

interface Options {
  enabled?: boolean;
  /** Asks again whenever this changes, for calls whose request does not pin their answer. */
  revision?: string | number;
}

/** The newest request wins and cancels the one before. The old answer stays until the new one is there. */
export function useServiceQuery<Call extends ServiceCall>(
  name: Call,
  request: PageRequest<Call>,
  { enabled = true, revision }: Options = {},
) {
  const generation = useGeneration();
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: [name, generation, request, revision],
    queryFn: async ({ signal }): Promise<Answer<Call>> => ({
      request,
      generation,
      result: await call(name, request, signal),
    }),
    placeholderData: keepPreviousData,
    enabled,
  });
  return { answer: data, result: data?.result, isStale: isPlaceholderData, error };
}

export const retryFailedQueries = () =>
  void queryClient.refetchQueries({ predicate: ({ state }) => state.status === 'error' });
