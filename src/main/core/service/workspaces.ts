import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { SourcePath } from '../tail/scan.ts';
import { openIndex } from './index-folder.ts';
import type { SettingsFile } from './settings.ts';
import { Workspace } from './workspace.ts';

interface Options {
  live: boolean;
  useWatcher: boolean;
  onChange: () => void;
}

/** Holds the workspace in view, and replaces it when the user opens other paths or its index is damaged. */
export class Workspaces {
  readonly #settings: SettingsFile;
  readonly #options: Options;
  readonly #inTurn = pLimit(1);
  #workspace: Workspace | undefined;
  #openedPaths: string[] | undefined;
  #sources: SourcePath[] = [];
  #count = 0;
  #isClosed = false;

  constructor(settings: SettingsFile, options: Options) {
    this.#settings = settings;
    this.#options = options;
  }

  /** Undefined in the middle of a switch. */
  get inView() {
    return this.#workspace;
  }

  get openedPaths() {
    return this.#openedPaths;
  }

  /** Waits for a switch that is under way. */
  current(): Promise<Workspace> {
    return this.#inTurn(() => this.#workspace ?? this.#open());
  }

  /** Without paths, shows the saved sources. */
  show(paths?: string[]): Promise<void> {
    return this.#inTurn(async () => {
      const openedPaths = paths?.length ? [...new Set(paths.map((path) => resolve(path)))] : undefined;
      if (this.#workspace && isDeepStrictEqual(openedPaths, this.#openedPaths)) return;
      this.#openedPaths = openedPaths;
      await this.#closeCurrent();
      await this.#open();
    });
  }

  followSavedSources() {
    const { sources } = this.#settings;
    if (this.#workspace?.mode !== 'saved' || isDeepStrictEqual(sources, this.#sources)) return;
    this.#sources = sources;
    this.#workspace.ingestion.setSources(sources);
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#inTurn(() => this.#closeCurrent());
  }

  async #closeCurrent() {
    const workspace = this.#workspace;
    this.#workspace = undefined;
    await workspace?.close();
  }

  async #open(): Promise<Workspace> {
    if (this.#isClosed) throw new Error('Tooltrail is closing.');
    const index = await openIndex(this.#openedPaths, () => this.#rebuild(workspace));
    this.#sources = this.#openedPaths?.map((path) => ({ path, isDefault: false })) ?? this.#settings.sources;
    const mode = this.#openedPaths ? 'opened' : 'saved';
    const workspace = new Workspace(index, this.#sources, { ...this.#options, id: ++this.#count, mode });
    this.#workspace = workspace;
    return workspace;
  }

  #rebuild(damaged: Workspace) {
    this.#inTurn(async () => {
      if (this.#workspace !== damaged) return;
      await this.#closeCurrent();
      await this.#open();
      // If this fails, the next call opens a workspace itself and reports why it cannot.
    }).catch(() => undefined);
  }
}
