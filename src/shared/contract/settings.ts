import { z } from 'zod';
import type { SoftErrorRule } from './triage.ts';

export const savedFilterSchema = z.object({ name: z.string().trim().min(1), filter: z.string() });
export type SavedFilter = z.infer<typeof savedFilterSchema>;

export const preferencesSchema = z.object({
  timeZone: z.enum(['local', 'utc']),
  theme: z.enum(['system', 'light', 'dark']),
  redactExports: z.boolean(),
  omitExportedResponses: z.boolean(),
  /** Of high-severity feedback and regressions. */
  notifies: z.boolean(),
});
export type Preferences = z.infer<typeof preferencesSchema>;

export const DEFAULT_PREFERENCES: Preferences = {
  timeZone: 'local',
  theme: 'system',
  redactExports: false,
  omitExportedResponses: false,
  notifies: false,
};

export interface Settings extends Preferences {
  savedFilters: SavedFilter[];
  softErrorRules: SoftErrorRule[];
}
