import { expect, test } from 'vitest';
import { call, jsonl, logFolder } from '@test/logs.ts';
import { openViewer } from '@test/viewer.ts';

test('an error result that is an envelope is listed by its first error, and found by all its text', async () => {
  const errors = [{ code: 'unknown_value', message: 'Unknown depot.', guidance: 'Try north.' }];
  const errorMessage = JSON.stringify({ summary: 'Rejected.', diagnostics: { status: 'invalid', errors } });
  const viewer = await openViewer([
    logFolder({ 'a.jsonl': jsonl(call({ isErrorResult: true, errorMessage })) }),
  ]);
  expect(await viewer.rows('north')).toMatchObject([{ outcome: 'error', summary: 'Unknown depot.' }]);
  expect(JSON.parse((await viewer.lines())[0]).errorMessage).toBe(errorMessage);
});
