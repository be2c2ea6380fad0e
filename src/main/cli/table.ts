import { plainLine } from './terminal.ts';

export interface Column<Row> {
  title: string;
  alignRight?: boolean;
  text: (row: Row) => string | null;
}

/** A longer value pushes the rest of its own row along. */
const MAX_WIDTH = 48;

export function localTime(epochMs: number): string {
  const shifted = new Date(epochMs - new Date(epochMs).getTimezoneOffset() * 60_000);
  return shifted.toISOString().replace('T', ' ').slice(0, -1);
}

function cutToTerminal(line: string): string {
  const width = process.stdout.isTTY ? process.stdout.columns : 0;
  return width > 0 && line.length > width ? `${line.slice(0, width - 1)}…` : line;
}

/** Lays rows out as they come. The first ones get the header, and columns widen to what they have held. */
export class Table<Row> {
  readonly #columns: Column<Row>[];
  #widths: number[] | undefined;

  constructor(columns: Column<Row>[]) {
    this.#columns = columns;
  }

  add(rows: Row[]): string {
    const columns = this.#columns;
    const lines = rows.map((row) => columns.map(({ text }) => plainLine(text(row) ?? '-')));
    if (!this.#widths) lines.unshift(columns.map(({ title }) => title));
    const widths = columns.map((_, at) =>
      lines.reduce(
        (width, cells) => Math.max(width, Math.min(MAX_WIDTH, cells[at]?.length ?? 0)),
        this.#widths?.[at] ?? 0,
      ),
    );
    this.#widths = widths;
    const pad = (cell: string, at: number) =>
      cell[columns[at]?.alignRight ? 'padStart' : 'padEnd'](widths[at] ?? 0);
    return lines.map((cells) => `${cutToTerminal(cells.map(pad).join('  ').trimEnd())}\n`).join('');
  }
}
