import type { RecordKind } from '@shared/contract/records.ts';

export const KIND_NOUNS: Record<RecordKind, string> = { call: 'call', feedback: 'report' };

/** For outcomes and types of feedback, such as `soft_error`. */
export const inWords = (name: string) => name.replaceAll('_', ' ');
