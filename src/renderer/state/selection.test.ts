import { expect, test } from 'vitest';
import { countSelected, extendTo, relocate, selectRange, toExportSelection, toggle } from './selection.ts';

const listing = (filter = '', sequence = 1) => ({
  scope: { filter, asOf: { sequence, time: 0 } },
  sort: { key: 'time', descending: true },
  generation: '',
});
const mark = (index) => ({ id: `r${index}`, index });
const spans = ({ ranges }) => ranges.map(({ first, last }) => [first.index, last.index]);

test('a range grows and shrinks around its anchor', () => {
  const grown = extendTo(selectRange(listing(), mark(5)), mark(9));
  expect(spans(grown)).toEqual([[5, 9]]);
  expect(spans(extendTo(grown, mark(3)))).toEqual([[3, 5]]);
});

test('a range swallows those that it reaches', () => {
  const two = toggle(selectRange(listing(), mark(2), mark(6)), mark(10), mark);
  expect(spans(extendTo(two, mark(4)))).toEqual([[2, 10]]);
});

test('taking a row out splits its range', () => {
  const split = toggle(selectRange(listing(), mark(0), mark(999_999)), mark(1), mark);
  expect(countSelected(split)).toBe(999_999);
  expect(toExportSelection(split)).toMatchObject({
    ids: ['r0'],
    ranges: [{ fromId: 'r2', toId: 'r999999' }],
  });
  expect(toggle(selectRange(listing(), mark(1)), mark(1), mark)).toBeNull();
});

test('ranges move with their records, and only the cursor survives another filter', async () => {
  const selection = selectRange(listing(), mark(2), mark(4));
  const shifted = async (id) => Number(id.slice(1)) + 10;
  expect(spans(await relocate(selection, listing('', 2), shifted))).toEqual([[12, 14]]);
  expect(spans(await relocate(selection, listing('x'), shifted))).toEqual([[12, 12]]);
  expect(await relocate(selection, listing('x'), async () => null)).toBeNull();
});
