export interface Unit {
  name: string;
  digits: number;
}

export const SECONDS: Unit = { name: ' s', digits: 1 };
export const MILLISECONDS: Unit = { name: ' ms', digits: 0 };
export const MEGABYTES: Unit = { name: ' MB', digits: 0 };
export const PERCENT: Unit = { name: '%', digits: 1 };
export const RATIO: Unit = { name: '×', digits: 2 };
export const COUNT: Unit = { name: '', digits: 0 };

/** Records one figure, and the most that its target allows. */
export type Note = (what: string, value: number, unit: Unit, limit?: number) => void;

const figure = (value: number, digits: number) =>
  value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN;

/** A Markdown table with a row for each figure. One that misses its target is bold. */
export class Table {
  readonly #title: string;
  readonly #columns = new Set<string>();
  readonly #rows = new Map<string, { target: string; cells: Map<string, string> }>();

  constructor(title: string) {
    this.#title = title;
  }

  column(name: string): Note {
    return (what, value, unit, limit) => {
      const text = figure(value, unit.digits) + unit.name;
      const target = limit === undefined ? '' : `≤ ${limit.toLocaleString('en-US')}${unit.name}`;
      const row = this.#rows.get(what) ?? { target, cells: new Map<string, string>() };
      row.cells.set(name, value > (limit ?? Infinity) ? `**${text}**` : text);
      this.#rows.set(what, row);
      this.#columns.add(name);
      console.error(`  ${name}: ${what}: ${text}`);
    };
  }

  toMarkdown(): string {
    if (this.#rows.size === 0) return '';
    const columns = [...this.#columns];
    const rows = [
      ['', ...columns, 'Target'],
      ['---', ...columns.map(() => '--:'), '--:'],
      ...[...this.#rows].map(([what, { cells, target }]) => [
        what,
        ...columns.map((name) => cells.get(name) ?? ''),
        target,
      ]),
    ];
    return `\n### ${this.#title}\n\n${rows.map((cells) => `| ${cells.join(' | ')} |\n`).join('')}`;
  }
}
