import { lstat, stat } from 'node:fs/promises';
import type { FSWatcher } from 'chokidar';
import pLimit from 'p-limit';
import { hasLogName, isWithin } from './paths.ts';
import { scanSources, type FoundFile, type LastDevice, type Scan, type SourcePath } from './scan.ts';
import { stampOf } from './stamp.ts';
import { watchRoots } from './watcher.ts';

export interface TrackerListener {
  /** A file was looked at. Whether it has changed is for the listener to tell. */
  onFile: (file: FoundFile) => void;
  /** A scan is the only evidence on which a file counts as deleted. */
  onScan: (scan: Scan) => void;
  onWatchFailure: (message: string) => void;
  lastDevice: LastDevice;
}

const TICK_MS = 200;
const SOURCE_CHECK_TICKS = 5;
/**
 * Windows and macOS may send no event while a writer holds its file open, so the files that changed last are
 * also looked at on a timer. Those beyond these bounds wait for the next full scan.
 */
const SWEEPS = [
  { everyTicks: 1, maxFiles: 16, maxAgeMs: 5 * 60_000 },
  { everyTicks: 10, maxFiles: 32, maxAgeMs: 48 * 3_600_000 },
  { everyTicks: 50, maxFiles: 128, maxAgeMs: 48 * 3_600_000 },
];
/** A full scan rests for a multiple of its own duration, which keeps an idle app under 1% of a core. */
const SCAN_REST = { minMs: 1000, maxMs: 120_000, idleFactor: 400, promptedFactor: 3 };

/** Keeps looking at the files of some sources, prompted by a watcher and backed up by `stat` sweeps. */
export class SourceTracker {
  readonly #listener: TrackerListener;
  readonly #oneAtATime = pLimit(1);
  #sources: SourcePath[] = [];
  #scan: Scan | undefined;
  #lastScan = { endedAt: 0, tookMs: 0 };
  #isScanWanted = false;
  #sourceIdentities = '';
  /** Newest first, as of the last scan or event. */
  #recent: FoundFile[] = [];
  #watcher: FSWatcher | undefined;
  #watchedRoots = '';
  #useWatcher = false;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(listener: TrackerListener) {
    this.#listener = listener;
  }

  setSources(sources: SourcePath[]) {
    this.#sources = sources;
    void this.#oneAtATime(() => this.#scanAll());
  }

  startSweeping() {
    this.#scheduleTick(1);
  }

  /** Apart from the sweep, because the watcher's own first scan would delay the first rows. */
  startWatching() {
    if (this.#useWatcher) return;
    this.#useWatcher = true;
    void this.#oneAtATime(() => this.#updateWatcher());
  }

  requestScan() {
    this.#isScanWanted = true;
  }

  async close() {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await this.#oneAtATime(() => this.#watcher?.close());
  }

  #scheduleTick(tick: number) {
    if (this.#isClosed) return;
    this.#timer = setTimeout(() => void this.#sweep(tick).then(() => this.#scheduleTick(tick + 1)), TICK_MS);
  }

  async #sweep(tick: number) {
    const sweep = SWEEPS.findLast(({ everyTicks }) => tick % everyTicks === 0);
    const since = Date.now() - (sweep?.maxAgeMs ?? 0);
    const due = this.#recent.slice(0, sweep?.maxFiles).filter(({ stamp }) => stamp.mtimeMs >= since);
    await Promise.all(due.map(({ path }) => this.#lookAt(path)));
    if (tick % SOURCE_CHECK_TICKS === 0) await this.#lookAtSources();
    if (this.#isScanDue()) void this.#oneAtATime(() => this.#scanAll());
  }

  /** Notices a source that appears, vanishes or is mounted, for which a watcher may send no event. */
  async #lookAtSources() {
    const stats = await Promise.all(this.#sources.map(({ path }) => stat(path).catch(() => null)));
    const identities = stats.map((found) => found && [found.dev, found.ino, found.mode]).join(';');
    if (identities !== this.#sourceIdentities) this.requestScan();
    this.#sourceIdentities = identities;
  }

  #isScanDue(): boolean {
    if (this.#oneAtATime.activeCount > 0) return false;
    const { endedAt, tookMs } = this.#lastScan;
    const { minMs, maxMs, idleFactor, promptedFactor } = SCAN_REST;
    const restMs = this.#isScanWanted ? tookMs * promptedFactor : Math.max(minMs, tookMs * idleFactor);
    return performance.now() - endedAt >= Math.min(restMs, maxMs);
  }

  async #scanAll() {
    if (this.#isClosed) return;
    this.#isScanWanted = false;
    const startedAt = performance.now();
    const known = this.#scan?.files;
    const knownBefore = new Set(known?.keys());
    const sources = this.#sources;
    const scan = await scanSources(sources, this.#listener.lastDevice);
    if (sources !== this.#sources) return;
    // A file that an event brought in meanwhile may be newer than the listing of its folder.
    for (const [path, file] of known ?? []) if (!knownBefore.has(path)) scan.files.set(path, file);

    this.#scan = scan;
    this.#recent = [...scan.files.values()].sort((a, b) => b.stamp.mtimeMs - a.stamp.mtimeMs);
    this.#lastScan = { endedAt: performance.now(), tookMs: performance.now() - startedAt };
    this.#listener.onScan(scan);
    await this.#updateWatcher();
  }

  async #lookAt(path: string) {
    const stats = await lstat(path).catch(() => null);
    const known = this.#scan?.files.get(path);
    const source = known?.source ?? this.#sourceOf(path);
    if (!stats?.isFile() || source === undefined) {
      this.requestScan();
      return;
    }
    const file = { path, source, stamp: stampOf(stats) };
    this.#scan?.files.set(path, file);
    if (known?.stamp.mtimeMs !== stats.mtimeMs) {
      const others = this.#recent.slice(0, SWEEPS.at(-1)?.maxFiles).filter((other) => other.path !== path);
      this.#recent = [file, ...others];
    }
    if (!this.#isClosed) this.#listener.onFile(file);
  }

  #sourceOf(path: string): string | undefined {
    if (!hasLogName(path)) return undefined;
    return [...(this.#scan?.roots ?? [])].find(([root]) => isWithin(root, path))?.[1];
  }

  async #updateWatcher() {
    const roots = [...(this.#scan?.roots.keys() ?? [])];
    if (!this.#useWatcher || this.#isClosed || roots.join('\0') === this.#watchedRoots) return;
    this.#watchedRoots = roots.join('\0');
    await this.#watcher?.close();
    this.#watcher = watchRoots(roots, {
      onFileEvent: (path) => void this.#lookAt(path),
      onTreeEvent: () => this.requestScan(),
      onFailure: this.#listener.onWatchFailure,
    });
  }
}
