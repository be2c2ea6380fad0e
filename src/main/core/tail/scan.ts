import type { Dirent } from 'node:fs';
import { access, constants, lstat, readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Problem, Source } from '@shared/contract/status.ts';
import { causeOf, errorCode, isMissing } from './causes.ts';
import { hasLogName, isWithin } from './paths.ts';
import { stampOf, type Stamp } from './stamp.ts';

export type SourcePath = Pick<Source, 'path' | 'isDefault'>;

export interface FoundFile {
  /** With links resolved, so that a file that can be reached in two ways is read once. */
  path: string;
  /** The path of the first source that leads to it. */
  source: string;
  stamp: Stamp;
}

export interface Scan {
  sources: Source[];
  /** Each reachable source by its real path. */
  roots: Map<string, string>;
  files: Map<string, FoundFile>;
  problems: Problem[];
  /** Paths that could not be looked into. What was known of them still holds. */
  blindSpots: string[];
}

/** The device on which a source's files were last seen. */
export type LastDevice = (source: string) => number | undefined;

class Scanner {
  readonly scan: Scan = { sources: [], roots: new Map(), files: new Map(), problems: [], blindSpots: [] };
  readonly #visited = new Set<string>();

  async addSource(source: SourcePath, lastDevice: LastDevice) {
    const state = await this.#visitRoot(source.path, lastDevice).catch(async (error: unknown) => {
      const isLink = await lstat(source.path).then(Boolean, () => false);
      if (source.isDefault && isMissing(error) && !isLink) return 'absent' as const;
      this.#report(source.path, causeOf(error));
      return 'unreachable' as const;
    });
    this.scan.sources.push({ ...source, state });
  }

  async #visitRoot(source: string, lastDevice: LastDevice) {
    const stats = await stat(source);
    if (!stats.isFile() && !stats.isDirectory()) throw new Error('It is neither a file nor a folder.');
    const root = await realpath(source);
    if (stats.isFile()) {
      await access(root, constants.R_OK);
      await this.#visitFile(root, source);
    } else {
      const isEmpty = (await readdir(root)).length === 0;
      if (isEmpty && (lastDevice(source) ?? stats.dev) !== stats.dev) {
        throw new Error('The drive that was mounted here is gone.');
      }
      await this.#visitFolder(root, source, []);
      // A drive that went away during the walk has not had its files deleted.
      await stat(source);
    }
    this.scan.roots.set(root, source);
    return 'ok' as const;
  }

  async #visitFolder(folder: string, source: string, ancestors: string[]) {
    if (this.#visited.has(folder)) return;
    this.#visited.add(folder);
    const entries = await readdir(folder, { withFileTypes: true });
    const visit = (entry: Dirent) => {
      const path = join(folder, entry.name);
      return this.#visitEntry(entry, path, source, [...ancestors, folder]).catch((error: unknown) => {
        if (isMissing(error)) return;
        this.#report(path, causeOf(error));
        this.scan.blindSpots.push(path);
      });
    };
    // Folders go one at a time, which bounds the requests in flight.
    await Promise.all(entries.filter((entry) => !entry.isDirectory()).map(visit));
    for (const entry of entries) if (entry.isDirectory()) await visit(entry);
  }

  async #visitEntry(entry: Dirent, path: string, source: string, ancestors: string[]) {
    if (entry.isDirectory()) await this.#visitFolder(path, source, ancestors);
    else if (entry.isSymbolicLink()) await this.#visitLink(path, source, ancestors);
    else if (hasLogName(path)) await this.#visitFile(path, source);
  }

  async #visitLink(link: string, source: string, ancestors: string[]) {
    const target = await realpath(link).catch((error: unknown) => {
      if (errorCode(error) === 'ELOOP') this.#report(link, causeOf(error));
      else if (hasLogName(link)) this.#report(link, `The link's target cannot be reached. ${causeOf(error)}`);
    });
    if (!target) return;
    if (!(await stat(target)).isDirectory()) {
      if (hasLogName(link)) await this.#visitFile(target, source);
    } else if (ancestors.some((ancestor) => isWithin(target, ancestor))) {
      this.#report(link, `It is a link loop: it leads back to ${target}.`);
    } else {
      await this.#visitFolder(target, source, ancestors);
    }
  }

  async #visitFile(path: string, source: string) {
    const stats = await stat(path);
    // Opening a pipe would wait for ever.
    if (!stats.isFile()) this.#report(path, 'It is not a regular file.');
    else if (!this.scan.files.has(path)) this.scan.files.set(path, { path, source, stamp: stampOf(stats) });
  }

  #report(file: string, cause: string) {
    this.scan.problems.push({ file, line: null, cause });
  }
}

/** Lists the log files of all sources. A file that is itself a source may have any name. */
export async function scanSources(sources: SourcePath[], lastDevice: LastDevice): Promise<Scan> {
  const scanner = new Scanner();
  for (const source of sources) await scanner.addSource(source, lastDevice);
  return scanner.scan;
}
