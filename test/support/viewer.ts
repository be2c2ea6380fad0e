import { onTestFinished } from 'vitest';
import { openService } from '../../src/main/core/service/service.ts';
import { useTempHome } from './home.ts';
import { linesOf } from './logs.ts';

export const OLDEST_FIRST = { key: 'time', descending: false };
export const NEWEST_FIRST = { key: 'time', descending: true };

/** The real service, caught up, with shorthands for what tests ask of it. No paths mean the saved sources. */
export async function openViewer(paths, options = {}) {
  useTempHome();
  const service = await openService({ paths, live: false, ...options });
  onTestFinished(() => service.close());
  const { calls } = service;
  const status = () => calls.status({});
  const caughtUp = () => service.whenCaughtUp(status);
  await caughtUp();

  const scope = async (filter = '', kind = undefined) => ({
    filter,
    kind,
    asOf: { sequence: (await status()).sequence, time: Date.now() },
  });
  const rows = async (filter = '', sort = OLDEST_FIRST) =>
    calls.listRecords({ scope: await scope(filter), sort, offset: 0, limit: 1000 });
  return {
    ...service,
    status,
    caughtUp,
    scope,
    rows,
    tools: async (filter = '') => (await rows(filter)).map(({ tool }) => tool),
    count: async (filter = '') => (await calls.countRecords({ scope: await scope(filter) })).matched,
    problems: () => calls.listProblems({ offset: 0, limit: 1000 }),
    async lines(filter = '', request = {}) {
      const pieces = [];
      const exported = { scope: await scope(filter), format: 'jsonl', ...request };
      await service.exportTo(exported, async (bytes) => void pieces.push(bytes));
      return linesOf(Buffer.concat(pieces).toString());
    },
  };
}
