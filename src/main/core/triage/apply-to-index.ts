import { isDeepStrictEqual } from 'node:util';
import type { SoftErrorRule } from '@shared/contract/triage.ts';
import { findPatternFault } from '../store/rule-queries.ts';
import type { Store } from '../store/store.ts';
import type { DecisionLog } from './decision-log.ts';

/** Brings an index in line with the user's decisions and rules. Returns a warning for each rule that is left out. */
export async function applyToIndex(
  store: Store,
  log: DecisionLog,
  rules: SoftErrorRule[],
): Promise<string[]> {
  await store.setDecisions(log.standing, log.journal.entries.length);
  if (isDeepStrictEqual(rules, store.rules)) return [];
  // The settings may have been edited by hand, and one bad pattern would fail every commit.
  const faults = await store.query(undefined, (context) =>
    Promise.all(rules.map(({ pattern }) => findPatternFault(context, pattern))),
  );
  await store.setRules(rules.filter((_, index) => faults[index] === undefined));
  return faults.flatMap((fault) => (fault === undefined ? [] : `A soft-error rule is left out. ${fault}`));
}
