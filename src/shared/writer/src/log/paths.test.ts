import fc from 'fast-check';
import { expect, test } from 'vitest';
import { safeFileName } from './paths.ts';

test.each(['shop', 'Docs Finder', 'Größe_2.0', 'console'])('%s is safe as it is', (name) => {
  expect(safeFileName(name)).toBe(name);
});

test('names that clean up alike stay apart', () => {
  expect(new Set(['a/b', 'a:b', 'a_b'].map(safeFileName)).size).toBe(3);
});

test('any name becomes one short segment that Windows accepts', () => {
  const awkward = fc.constantFrom(
    '',
    '.',
    '..',
    '../x',
    'C:\\x',
    'NUL',
    'com1.txt',
    'end. ',
    '界'.repeat(300),
  );
  fc.assert(
    fc.property(fc.oneof(awkward, fc.string(), fc.string({ unit: 'binary', size: 'medium' })), (name) => {
      const safe = safeFileName(name);
      expect(safe).not.toMatch(/^$|[<>:"/\\|?*\p{Cc}]|^\.|[. ]$|^(nul|com1)(\.|$)/iu);
      expect(Buffer.byteLength(`${safe}_4294967295_${'0'.repeat(32)}.feedback.jsonl`)).toBeLessThanOrEqual(
        255,
      );
    }),
    { seed: 20260914, numRuns: 500 },
  );
});
