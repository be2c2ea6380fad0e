import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { jsonl, logFolder, report, tempFolder } from '@test/logs.ts';
import { Ingestion } from '../indexing/ingestion.ts';
import { findItems } from '../store/item-queries.ts';
import { QueryContext } from '../store/query-context.ts';
import { sql } from '../store/sql.ts';
import { Store } from '../store/store.ts';
import { AlertTracker } from './alerts.ts';

test('a regression that is committed during a look is told once, by the next', async () => {
  const path = logFolder({ 'a.jsonl': jsonl(report()) });
  const store = await Store.open(tempFolder(), () => undefined);
  const options = { live: true, useWatcher: false, onChange: () => undefined };
  const ingestion = new Ingestion(store, [{ path, isDefault: false }], options);
  onTestFinished(() => ingestion.close().then(() => store.close()));
  const logged = (sequence) => expect.poll(() => store.sequence).toBe(sequence);
  const contextAt = (sequence) => new QueryContext({ ...store, sequence });
  const tracker = new AlertTracker();
  const look = async (sequence) => (await tracker.look(contextAt(sequence))).map(({ reason }) => reason);

  await logged(1);
  const [{ id, lastSeen }] = await findItems(contextAt(1), { where: sql`true`, limit: 1 });
  await store.setDecisions(
    [{ item: id, root: id, status: 'resolved', resolvedAt: lastSeen, versions: null }],
    1,
  );
  expect(await look(1)).toEqual([]);

  appendFileSync(join(path, 'a.jsonl'), jsonl(report(), report()));
  await logged(3);
  expect([await look(1), await look(2), await look(3)]).toEqual([[], ['regressed'], []]);
});
