import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { SoftErrorRule } from '@shared/contract/triage.ts';
import { hasRewrites, isConverted } from './copies.ts';
import { Database, type IndexDamagedError } from './database.ts';
import { deriveAgain } from './derived-columns.ts';
import type { FileState } from './file-state.ts';
import { mirrorDecisions, type StandingDecision } from './item-status.ts';
import { commitChange, loadProgress, removeBatchFiles, type Change } from './loader.ts';
import { closeOffHeavyRows, endOfPreviousStretch, hasLongRows } from './long-rows.ts';
import { QueryContext, type QuerySource } from './query-context.ts';
import { ScratchTables } from './scratch-tables.ts';
import { takeSlot, type Slot } from './slots.ts';

/** After this much is loaded and this long a pause, the log of recent commits is folded into the index. */
const CHECKPOINT = { afterBytes: 8 * 2 ** 20, idleMs: 2000 };

/** One open index, and a mirror of what is committed in it. */
export class Store implements QuerySource {
  readonly database: Database;
  readonly scratch: ScratchTables;
  readonly files = new Map<string, FileState>();
  sequence = 0;
  revision = 0;
  rewrites = 0;
  rules: SoftErrorRule[] = [];
  #mirrored = { decisions: [] as StandingDecision[], entries: 0 };
  readonly #slot: Slot;
  readonly #commits = pLimit(1);
  #damage: IndexDamagedError | undefined;
  /** The sequence number up to which long rows are kept apart from later ones. */
  #closedOffAt = 0;
  #bytesSinceCheckpoint = 0;
  #checkpointTimer: NodeJS.Timeout | undefined;

  private constructor(slot: Slot, onDamage: () => void) {
    this.#slot = slot;
    this.database = new Database(slot.instance, (error) => {
      const isNews = !this.#damage;
      this.#damage = error;
      if (isNews) onDamage();
    });
    this.scratch = new ScratchTables(this.database);
  }

  /** `onDamage` is called once, when the index turns out to be unusable. Closing it then deletes it. */
  static async open(folder: string, onDamage: () => void): Promise<Store> {
    let isOpen = false;
    const store = new Store(await takeSlot(folder), () => {
      if (isOpen) onDamage();
    });
    try {
      const { files, sequence, rules } = await loadProgress(store.database);
      for (const file of files) store.files.set(file.path, file);
      store.sequence = sequence;
      store.rules = rules;
      await store.database.all(mirrorDecisions([]));
      await store.#closeOffHeavyRows(0);
    } catch (error) {
      await store.close();
      if (store.#damage) return Store.open(folder, onDamage);
      throw error;
    }
    isOpen = true;
    return store;
  }

  get workFolder() {
    return this.#slot.workFolder;
  }

  get isDamaged() {
    return this.#damage !== undefined;
  }

  /** Removes the batch files even if it fails, and lets the next commit start meanwhile. */
  commit(change: Change): Promise<void> {
    return this.#commits(() => this.#apply(change)).finally(() => removeBatchFiles(change));
  }

  /** The patterns must be valid, since every later commit runs them. */
  async setRules(rules: SoftErrorRule[]) {
    if (isDeepStrictEqual(rules, this.rules)) return;
    await this.#commits(async () => {
      await this.database.transaction(deriveAgain(rules));
      this.rules = rules;
      this.revision++;
    });
  }

  /** `entries` also counts notes, which change no status and still outdate answers. */
  async setDecisions(decisions: StandingDecision[], entries: number) {
    if (isDeepStrictEqual({ decisions, entries }, this.#mirrored)) return;
    await this.database.all(mirrorDecisions(decisions));
    this.#mirrored = { decisions, entries };
    this.revision++;
  }

  async query<Result>(signal: AbortSignal | undefined, work: (context: QueryContext) => Promise<Result>) {
    const context = new QueryContext(this, signal);
    try {
      return await work(context);
    } finally {
      context.end();
    }
  }

  async close() {
    await this.database.close(this.#damage);
    await this.#commits(() => clearTimeout(this.#checkpointTimer));
    await this.#slot.release({ discard: this.#damage !== undefined });
  }

  async #apply(change: Change) {
    clearTimeout(this.#checkpointTimer);
    await commitChange(this.database, change, this);
    for (const { path } of change.dropped) this.files.delete(path);
    for (const file of change.files) this.files.set(file.path, file);
    const { sequence } = this;
    const { records, copies } = change;
    this.sequence += (records?.rows ?? 0) + (copies?.rows ?? 0);
    if (change.dropped.length > 0 || change.withdrawn.length > 0) this.revision++;
    this.#checkpointWhenIdle((records?.bytes ?? 0) + (copies?.bytes ?? 0));
    if (change.dropped.some(isConverted) || (copies?.rows && (await hasRewrites(this.database, sequence)))) {
      this.rewrites++;
      this.revision++;
    }
    if ([records, copies].some(hasLongRows)) await this.#closeOffHeavyRows(sequence);
  }

  /** Looks at the stretches that have rows after the sequence number. */
  async #closeOffHeavyRows(sequence: number) {
    const after = Math.max(this.#closedOffAt, endOfPreviousStretch(sequence));
    if (await closeOffHeavyRows(this.database, after)) this.#closedOffAt = this.sequence;
  }

  #checkpointWhenIdle(loadedBytes: number) {
    this.#bytesSinceCheckpoint += loadedBytes;
    if (this.#bytesSinceCheckpoint < CHECKPOINT.afterBytes) return;
    this.#checkpointTimer = setTimeout(() => {
      this.#bytesSinceCheckpoint = 0;
      // A checkpoint that fails loses nothing, and whatever caused it also fails the next commit.
      this.database.checkpoint().catch(() => undefined);
    }, CHECKPOINT.idleMs);
  }
}
