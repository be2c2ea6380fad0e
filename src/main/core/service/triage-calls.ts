import type { ServiceCalls } from '@shared/contract/service.ts';
import type { triageRequests } from '@shared/contract/triage.ts';
import { surroundings } from '../store/evidence-queries.ts';
import { countItems, listItems } from '../store/item-queries.ts';
import { checkPattern, previewRule } from '../store/rule-queries.ts';
import { bugReport } from '../triage/bug-report.ts';
import { decide } from '../triage/decide.ts';
import { getItem } from '../triage/item-details.ts';
import { itemRecovery } from '../triage/recovery.ts';
import { similarItems } from '../triage/similar.ts';
import { command, type Query } from './call-kinds.ts';
import { readFields } from './read-record.ts';
import type { RightOfWay } from './right-of-way.ts';
import type { UserData } from './user-data.ts';

export function createTriageCalls(
  query: Query,
  { settings, decisions }: UserData,
  way: RightOfWay,
): Pick<ServiceCalls, keyof typeof triageRequests> {
  return {
    listItems: way.for('rows', query(listItems)),
    countItems: way.for('count', query(countItems)),
    getItem: query((context, request) => getItem(context, decisions, request)),
    similarItems: way.for('extras', query(similarItems)),
    itemRecovery: query((context, { id }) => itemRecovery(context, id, readFields)),
    itemMarkdown: query(async (context, { id }) =>
      bugReport(context, await getItem(context, decisions, { id, utcOffsetMs: 0 }), readFields),
    ),
    surroundings: query(surroundings),
    decide: query((context, request) => decide(context, decisions, request)),
    undoDecision: command(({ action }) => decisions.undo(action)),
    previewRule: query(previewRule),
    saveRule: query(async (context, rule) => {
      await checkPattern(context, rule.pattern);
      await settings.setRule(rule, true);
      return null;
    }),
    deleteRule: command((rule) => settings.setRule(rule, false)),
  };
}
