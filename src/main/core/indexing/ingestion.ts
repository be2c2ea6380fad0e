import type { Source } from '@shared/contract/status.ts';
import type { Store } from '../store/store.ts';
import { isWithin } from '../tail/paths.ts';
import type { Scan, SourcePath } from '../tail/scan.ts';
import { SourceTracker } from '../tail/tracker.ts';
import { Indexer } from './indexer.ts';

export interface IngestionOptions {
  /** Without it, the sources are read once and the index then holds only what could be read. */
  live: boolean;
  /** Off, only the `stat` sweeps find changes. */
  useWatcher: boolean;
  onChange: () => void;
}

/** Keeps a store in line with some sources: the tracker says what is there, and the indexer reads it. */
export class Ingestion {
  readonly indexer: Indexer;
  /** Undefined until the current sources have been listed. */
  scan: Scan | undefined;
  watchFailure: string | undefined;
  readonly #store: Store;
  readonly #options: IngestionOptions;
  readonly #tracker: SourceTracker;
  #sources: SourcePath[] = [];
  /** Includes files that are still on their way into the store. */
  #lastListed: string[] = [];

  constructor(store: Store, sources: SourcePath[], options: IngestionOptions) {
    this.#store = store;
    this.#options = options;
    this.indexer = new Indexer(store, () => this.#onProgress());
    this.#tracker = new SourceTracker({
      onFile: (file) => this.indexer.update([file]),
      onScan: (scan) => this.#reconcile(scan),
      onWatchFailure: (message) => {
        this.watchFailure = message;
        options.onChange();
      },
      lastDevice: (source) =>
        [...store.files.values()].find((file) => file.source === source)?.cursor.stamp.dev,
    });
    this.setSources(sources);
    if (options.live) this.#tracker.startSweeping();
  }

  get sources(): Source[] {
    return this.scan?.sources ?? this.#sources.map((source) => ({ ...source, state: 'ok' }));
  }

  get isCaughtUp() {
    return this.scan !== undefined && this.indexer.isCaughtUp;
  }

  setSources(sources: SourcePath[]) {
    this.#sources = sources;
    this.scan = undefined;
    this.#tracker.setSources(sources);
    this.#options.onChange();
  }

  readAfresh(path: string) {
    this.indexer.readAfresh(path);
    this.#tracker.requestScan();
  }

  async close() {
    await Promise.all([this.#tracker.close(), this.indexer.close()]);
  }

  #reconcile(scan: Scan) {
    const unreachable = new Set(
      scan.sources.filter(({ state }) => state === 'unreachable').map(({ path }) => path),
    );
    const isOutOfSight = (path: string) =>
      unreachable.has(this.#store.files.get(path)?.source ?? '') ||
      scan.blindSpots.some((blindSpot) => isWithin(blindSpot, path));
    const known = new Set([...this.#store.files.keys(), ...this.#lastListed]);
    const removed = [...known].filter(
      (path) => !scan.files.has(path) && !(this.#options.live && isOutOfSight(path)),
    );

    for (const path of this.indexer.unreadable.keys())
      if (!scan.files.has(path)) this.indexer.unreadable.delete(path);
    const isCatchUp = this.scan === undefined;
    this.scan = scan;
    this.#lastListed = [...scan.files.keys()];
    this.indexer.update(scan.files.values(), { removed, isCatchUp });
    this.#onProgress();
  }

  #onProgress() {
    const { live, useWatcher, onChange } = this.#options;
    if (this.isCaughtUp && live && useWatcher) this.#tracker.startWatching();
    // A one-time result must not depend on what an earlier run happened to leave in the cache.
    if (this.isCaughtUp && !live) this.indexer.dropUnreadable();
    onChange();
  }
}
