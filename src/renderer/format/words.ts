import type { RecordKind } from '@shared/contract/records.ts';

export const KIND_NOUNS: Record<RecordKind, string> = { call: 'call', feedback: 'report' };

const OWN_NAMES = new Set(['soft_error', 'input_required', 'feature_request', 'missing_tool']);

/** For outcomes and types of feedback. A type that an agent made up is shown as it is. */
export const inWords = (name: string) => (OWN_NAMES.has(name) ? name.replace('_', ' ') : name);
