import { toJson } from '../protocol/exact-json.ts';
import type { JsonObject } from '../protocol/messages.ts';
import type { FeedbackRecord, RecordContext, RecordHeader } from '../records.ts';
import type { ReportTool } from './report-tools.ts';

export type Report = Omit<FeedbackRecord, keyof RecordHeader<'feedback'> | keyof RecordContext>;

/** A list or a number where text was asked for is kept as JSON. */
function textOf(value: unknown): string | null {
  if (value === undefined || value === null) return null;
  return (typeof value === 'string' ? value.trim() : toJson(value)) || null;
}

/** What to tell an agent whose report lacks a required field. */
export function correctionFor({ definition }: ReportTool, args: JsonObject): string | undefined {
  const { properties, required } = definition.inputSchema;
  const missing = required.filter((name) => textOf(args[name]) === null);
  if (missing.length === 0) return undefined;
  const hints = missing.map((name) => `- ${name}: ${String(properties[name]?.description)}`);
  return [`The report was not saved. Call ${definition.name} again and add:`, ...hints].join('\n');
}

/** Reads a report leniently: whatever an agent took the trouble to write is kept. */
export function readReport(tool: ReportTool, args: JsonObject): Report {
  const {
    feedbackType,
    title,
    description,
    relatedTool,
    severity,
    expectedBehavior,
    actualBehavior,
    additionalContext,
    ...unknownFields
  } = args;
  const notes = [additionalContext, Object.keys(unknownFields).length > 0 ? unknownFields : null].map(textOf);
  return {
    feedbackType: tool.feedbackType ?? textOf(feedbackType) ?? '',
    title: textOf(title) ?? '',
    description: textOf(description) ?? '',
    relatedTool: textOf(relatedTool),
    severity: textOf(severity) ?? 'medium',
    expectedBehavior: textOf(expectedBehavior),
    actualBehavior: textOf(actualBehavior),
    additionalContext: notes.filter(Boolean).join('\n') || null,
  };
}
