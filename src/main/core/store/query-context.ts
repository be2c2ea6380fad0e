import type { Scope, Sort } from '@shared/contract/queries.ts';
import { requireTerms } from '@shared/filter/parse.ts';
import type { Term } from '@shared/filter/terms.ts';
import type { Database } from './database.ts';
import { IS_FAILED } from './derived-columns.ts';
import { filterSql, isSearch } from './filter-sql.ts';
import { orderSql } from './order-sql.ts';
import type { ScratchTable, ScratchTables } from './scratch-tables.ts';
import { allOf, sql, type Sql } from './sql.ts';

export interface QuerySource {
  database: Database;
  scratch: ScratchTables;
  /** The last sequence number that is committed. */
  sequence: number;
  /** Grows whenever the same query may give another answer. */
  revision: number;
  /** Grows whenever a record gets other text under the same sequence number. */
  rewrites: number;
}

/** A search is run in slices, so that a cancelled one keeps its progress and quick queries get a turn. */
const SEARCH_SLICE_ROWS = 2 ** 18;
/** So many rows are searched in about the time of a keystroke. */
const QUICK_SEARCH_ROWS = 2 ** 16;

/** The records of a scope before its filter. */
export const unfiltered = ({ kind, asOf }: Scope) =>
  allOf([sql`seq <= ${asOf.sequence}`, ...(kind ? [sql`kind = ${kind}`] : [])]);

const searchOf = (terms: Term[]) => filterSql(terms.filter(isSearch), 0);

/** The queries of one request: they share its cancellation, and the scratch tables that it holds until `end`. */
export class QueryContext {
  readonly #source: QuerySource;
  readonly #signal: AbortSignal | undefined;
  readonly #releases: (() => void)[] = [];

  constructor(source: QuerySource, signal?: AbortSignal) {
    this.#source = source;
    this.#signal = signal;
  }

  get sequence() {
    return this.#source.sequence;
  }

  all<Row>(query: Sql) {
    return this.#source.database.all<Row>(query, this.#signal);
  }

  one<Row>(query: Sql) {
    return this.#source.database.one<Row>(query, this.#signal);
  }

  stream<Row>(query: Sql) {
    return this.#source.database.stream<Row>(query, this.#signal);
  }

  /** The condition for a scope's records. List, counts, facets and histogram share one run of its search. */
  async where(scope: Scope, keepTerm: (term: Term) => boolean = () => true): Promise<Sql> {
    const terms = requireTerms(scope.filter).filter(keepTerm);
    const others = terms.filter((term) => !isSearch(term));
    const conditions = [unfiltered(scope), filterSql(others, scope.asOf.time)];
    if (others.length < terms.length) {
      const search = searchOf(terms);
      const matches = await this.#acquire(this.#matchesKey(terms), (table) =>
        this.#fillMatches(table, search, scope),
      );
      conditions.push(sql`seq IN (FROM ${matches})`);
    }
    return allOf(conditions);
  }

  /** Whether `where` would first have to read through much text. */
  isSearchPending(scope: Scope): boolean {
    const terms = requireTerms(scope.filter);
    const filledTo = this.#source.scratch.peek(JSON.stringify(this.#matchesKey(terms)))?.filledTo ?? 0;
    return terms.some(isSearch) && scope.asOf.sequence - filledTo > QUICK_SEARCH_ROWS;
  }

  /** A table of the scope's `seq` and `failed`, whose `rowid` is the position in the sorted list. */
  async ordered(scope: Scope, sort: Sort): Promise<Sql> {
    const where = await this.where(scope);
    return this.kept(
      sql`SELECT seq, ${IS_FAILED} AS failed FROM records WHERE ${where} ORDER BY ${orderSql(sort)}`,
      scope,
    );
  }

  /** A table of a query's rows, in their order, which later requests share. The query must keep to the scope's `asOf`. */
  kept(rows: Sql, { asOf }: Pick<Scope, 'asOf'>): Promise<Sql> {
    return this.#acquire([rows, this.#source.revision], async (table) => {
      if (table.filledTo === undefined) await this.all(sql`CREATE OR REPLACE TABLE ${table.name} AS ${rows}`);
      table.filledTo = asOf.sequence;
    });
  }

  end() {
    for (const release of this.#releases.splice(0)) release();
  }

  #matchesKey(terms: Term[]) {
    return [searchOf(terms), this.#source.rewrites];
  }

  async #acquire(key: unknown, fill: (table: ScratchTable) => Promise<void>) {
    const { name, release } = await this.#source.scratch.acquire(JSON.stringify(key), fill);
    this.#releases.push(release);
    return name;
  }

  async #fillMatches(table: ScratchTable, search: Sql, { asOf }: Scope) {
    if (table.filledTo === undefined) await this.all(sql`CREATE OR REPLACE TABLE ${table.name} (seq BIGINT)`);
    table.filledTo ??= 0;
    const end = Math.min(asOf.sequence, this.sequence);
    while (table.filledTo < end) {
      const sliceEnd: number = Math.min(end, table.filledTo + SEARCH_SLICE_ROWS);
      await this.all(sql`
        INSERT INTO ${table.name}
        SELECT seq FROM records WHERE seq > ${table.filledTo} AND seq <= ${sliceEnd} AND ${search}`);
      table.filledTo = sliceEnd;
    }
  }
}
