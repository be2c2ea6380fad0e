import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tempFolder } from '@test/logs.ts';
import { scanSources } from './scan.ts';

test('an empty folder is out of reach if its files were on another drive', async () => {
  const path = tempFolder();
  const stateAfter = async (device) =>
    (await scanSources([{ path, isDefault: false }], () => device)).sources[0].state;
  expect(await stateAfter(undefined)).toBe('ok');
  expect(await stateAfter(statSync(path).dev)).toBe('ok');
  expect(await stateAfter(statSync(path).dev + 1)).toBe('unreachable');
});
