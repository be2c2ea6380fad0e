import { EventEmitter, once } from 'node:events';
import type { Status } from '@shared/contract/status.ts';
import { Ingestion, type IngestionOptions } from '../indexing/ingestion.ts';
import type { QueryContext } from '../store/query-context.ts';
import type { Store } from '../store/store.ts';
import { causeOf } from '../tail/causes.ts';
import { hasLogName, isWithin } from '../tail/paths.ts';
import { StaleFileError } from '../tail/reread.ts';
import type { SourcePath } from '../tail/scan.ts';
import { applyToIndex } from '../triage/apply-to-index.ts';
import type { OpenIndex } from './index-folder.ts';
import { ProblemList } from './problems.ts';
import type { UserData } from './user-data.ts';

interface WorkspaceOptions extends IngestionOptions {
  id: number;
  mode: Status['mode'];
}

/** One set of sources with its index. */
export class Workspace {
  readonly store: Store;
  readonly ingestion: Ingestion;
  readonly #index: OpenIndex;
  readonly #options: WorkspaceOptions;
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #problemTimer: NodeJS.Timeout | undefined;
  #triageWarnings: string[] = [];
  #isClosed = false;

  constructor(index: OpenIndex, sources: SourcePath[], options: WorkspaceOptions) {
    this.store = index.store;
    this.#index = index;
    this.#options = options;
    this.#changes.on('change', options.onChange);
    const onChange = () => void this.#changes.emit('change');
    this.ingestion = new Ingestion(this.store, sources, { ...options, onChange });
  }

  get mode() {
    return this.#options.mode;
  }

  get problems() {
    return new ProblemList(this.ingestion, this.store.files.values());
  }

  get #indexFailure() {
    const { failure } = this.ingestion;
    return failure === undefined ? undefined : `The index cannot be updated. ${causeOf(failure)}`;
  }

  status(): Status {
    const { store, ingestion, problems } = this;
    this.#announceAt(problems.changesAt);
    const files = [...(ingestion.scan?.files.values() ?? [])];
    const progress = ingestion.scan ? ingestion.indexer.progress : { doneBytes: 0, totalBytes: 0 };
    return {
      mode: this.mode,
      workspaceId: this.#options.id,
      sources: ingestion.sources,
      sequence: store.sequence,
      revision: store.revision,
      files: files.length,
      bytes: files.reduce((sum, { stamp }) => sum + stamp.size, 0),
      problems: problems.count,
      indexing: ingestion.isCaughtUp ? null : progress,
      warnings: [
        this.#index.warning,
        ingestion.watchFailure,
        this.#indexFailure,
        ...this.#triageWarnings,
      ].filter((text) => text !== undefined),
    };
  }

  /** Resolves with false if the workspace is closed first. */
  async caughtUp(signal?: AbortSignal): Promise<boolean> {
    while (!this.#isClosed && !this.ingestion.isCaughtUp) {
      if (this.#indexFailure && !this.store.isDamaged) throw new Error(this.#indexFailure);
      await once(this.#changes, 'change', { signal });
    }
    return !this.#isClosed;
  }

  /** Runs the queries of one request. A file that turns out to have changed is indexed afresh. */
  async query<Result>(signal: AbortSignal | undefined, work: (context: QueryContext) => Promise<Result>) {
    try {
      return await this.store.query(signal, work);
    } catch (error) {
      if (error instanceof StaleFileError) await this.#forget(error.file);
      throw error;
    }
  }

  async applyTriage({ decisions, settings }: UserData) {
    this.#triageWarnings = await applyToIndex(this.store, decisions, settings.settings.softErrorRules).catch(
      (error: unknown) => [`Decisions and soft-error rules could not be applied. ${causeOf(error)}`],
    );
    this.#changes.emit('change');
  }

  sourceWatching(realPath: string): string | undefined {
    const roots = [...(this.ingestion.scan?.roots ?? [])];
    return roots.find(
      ([root]) => root === realPath || (hasLogName(realPath) && isWithin(root, realPath)),
    )?.[1];
  }

  async close() {
    this.#isClosed = true;
    clearTimeout(this.#problemTimer);
    this.#changes.emit('change');
    await this.ingestion.close();
    await this.#index.close();
  }

  async #forget(file: string) {
    this.ingestion.readAfresh(file);
    // A one-time run is about to end, and must leave the index right for the next.
    if (!this.#options.live) await this.caughtUp();
  }

  #announceAt(time: number) {
    clearTimeout(this.#problemTimer);
    if (time === Infinity || this.#isClosed) return;
    const delayMs = Math.min(time - Date.now() + 1, 60_000);
    this.#problemTimer = setTimeout(this.#options.onChange, delayMs).unref();
  }
}
