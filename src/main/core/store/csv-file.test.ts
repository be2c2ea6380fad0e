import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tempFolder } from '@test/logs.ts';
import { CsvFile } from './csv-file.ts';

const text = fc.string({ unit: fc.constantFrom(...'aZ ",\n\0~\x7fü', '📦'), size: 'medium' });
const cell = fc.oneof(
  fc.constant(null),
  fc.maxSafeInteger(),
  fc.double({ noNaN: true }),
  text,
  // Long enough to fill the buffer, or to pass it by.
  fc.tuple(text, fc.nat(6000)).map(([part, times]) => part.repeat(times)),
);

const plainly = (value) =>
  typeof value === 'string' ? `"${value.replaceAll('"', '""')}"` : `${value ?? ''}`;

test('any rows give the same bytes as the plain way of writing them', () => {
  const path = join(tempFolder(), 'a.csv');
  fc.assert(
    fc.property(fc.array(fc.array(cell, { minLength: 1 }), { minLength: 1 }), (rows) => {
      const file = new CsvFile(path);
      for (const row of rows) {
        for (const value of row) file.addCell(value);
        file.endRow();
      }
      file.flush();
      file.close();
      const expected = Buffer.from(rows.map((row) => `${row.map(plainly).join(',')}\n`).join(''));
      expect(readFileSync(path).equals(expected)).toBe(true);
      expect(file.bytes).toBe(expected.length);
    }),
    { seed: 1, numRuns: 40 },
  );
});
