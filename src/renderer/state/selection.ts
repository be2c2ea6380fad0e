// A selection is made of record ids, so that it holds while rows come and go. It keeps only the ends
// of each range, so that a million selected rows cost no more than two.
import type { ExportRequest, Scope, Sort } from '@shared/contract/queries.ts';

/** One order of one set of records. Positions mean something only within it. */
export interface Listing {
  scope: Scope;
  sort: Sort;
  generation: string;
}

export interface Mark {
  id: string;
  index: number;
}

interface Range {
  first: Mark;
  last: Mark;
}

export interface Selection {
  /** The listing that the positions refer to. */
  listing: Listing;
  /** The row whose details are open. */
  cursor: Mark;
  /** Where a range that is being extended starts. */
  anchor: Mark;
  /** In order, and without overlaps. */
  ranges: Range[];
  wantsReveal?: boolean;
}

/** The same for two listings that differ only by records that came or went. */
export const questionOf = ({ scope, sort }: Listing) =>
  JSON.stringify([scope.filter, sort.key, sort.descending]);

export const isSameListing = (a: Listing, b: Listing) =>
  questionOf(a) === questionOf(b) &&
  a.generation === b.generation &&
  a.scope.asOf.sequence === b.scope.asOf.sequence &&
  a.scope.asOf.time === b.scope.asOf.time;

const between = (a: Mark, b: Mark): Range =>
  a.index <= b.index ? { first: a, last: b } : { first: b, last: a };

const holds = ({ first, last }: Range, index: number) => first.index <= index && index <= last.index;

function merge(ranges: Range[]): Range[] {
  const merged: Range[] = [];
  for (const range of ranges.toSorted((a, b) => a.first.index - b.first.index)) {
    const previous = merged.at(-1);
    if (!previous || previous.last.index < range.first.index) merged.push({ ...range });
    else if (previous.last.index < range.last.index) previous.last = range.last;
  }
  return merged;
}

export const selectRange = (listing: Listing, cursor: Mark, other = cursor): Selection => ({
  listing,
  cursor,
  anchor: cursor,
  ranges: [between(cursor, other)],
});

export function extendTo(selection: Selection, cursor: Mark): Selection {
  const others = selection.ranges.filter((range) => !holds(range, selection.anchor.index));
  return { ...selection, cursor, ranges: merge([...others, between(selection.anchor, cursor)]) };
}

export const isSelected = (selection: Selection, index: number) =>
  selection.ranges.some((range) => holds(range, index));

/** Adds a row or takes it out. Taking it out of a range needs the ids of its neighbours. */
export function toggle(selection: Selection, mark: Mark, markAt: (index: number) => Mark | undefined) {
  const [before, after] = [markAt(mark.index - 1), markAt(mark.index + 1)];
  const cutOut = (range: Range) => [
    ...(before && range.first.index < mark.index ? [between(range.first, before)] : []),
    ...(after && mark.index < range.last.index ? [between(after, range.last)] : []),
  ];
  const ranges = isSelected(selection, mark.index)
    ? selection.ranges.flatMap((range) => (holds(range, mark.index) ? cutOut(range) : [range]))
    : merge([...selection.ranges, between(mark, mark)]);
  return ranges.length === 0 ? null : { ...selection, cursor: mark, anchor: mark, ranges };
}

export const countSelected = ({ ranges }: Selection) =>
  ranges.reduce((sum, { first, last }) => sum + last.index - first.index + 1, 0);

/**
 * Carries a selection over to another listing. Under another filter or order only the cursor's row
 * stays, since other rows would lie between the ends of a range.
 */
export async function relocate(
  selection: Selection,
  listing: Listing,
  locate: (id: string) => Promise<number | null>,
): Promise<Selection | null> {
  const isSameQuestion = questionOf(selection.listing) === questionOf(listing);
  const { cursor, anchor, ranges } = isSameQuestion ? selection : selectRange(listing, selection.cursor);
  const ids = new Set(
    [cursor, anchor, ...ranges.flatMap(({ first, last }) => [first, last])].map(({ id }) => id),
  );
  const found = new Map<string, Mark>();
  for (const id of ids) {
    const index = await locate(id);
    if (index !== null) found.set(id, { id, index });
  }

  const newCursor = found.get(cursor.id);
  if (!newCursor) return null;
  const kept = ranges.flatMap((range) => {
    const [first, last] = [found.get(range.first.id), found.get(range.last.id)];
    return first && last ? [between(first, last)] : [];
  });
  if (kept.length === 0) return selectRange(listing, newCursor);
  return { listing, cursor: newCursor, anchor: found.get(anchor.id) ?? newCursor, ranges: kept };
}

export const toExportSelection = ({ ranges, listing }: Selection): ExportRequest['selection'] => ({
  ids: ranges.filter(({ first, last }) => first.id === last.id).map(({ first }) => first.id),
  ranges: ranges
    .filter(({ first, last }) => first.id !== last.id)
    .map(({ first, last }) => ({ fromId: first.id, toId: last.id })),
  sort: listing.sort,
});
