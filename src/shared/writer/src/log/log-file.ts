import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

// With the encoding named, Node opens, writes and closes in one native call.
const OWNER_ONLY_FILE = { mode: 0o600, encoding: 'utf8' } as const;
const OWNER_ONLY_FOLDERS = { mode: 0o700, recursive: true };

export const isMissingFile = (error: unknown) => (error as NodeJS.ErrnoException).code === 'ENOENT';

/**
 * One file in each day's folder. No descriptor is held between records, so the file may be deleted or
 * moved at any time, and watchers on Windows and macOS hear of each record.
 */
export class LogFile {
  readonly #serverFolder: string;
  readonly #name: string;
  #current: { day: string; path: string } | undefined;
  #mayEndMidLine = false;

  constructor(serverFolder: string, name: string) {
    this.#serverFolder = serverFolder;
    this.#name = name;
  }

  pathOn(day: string): string {
    if (this.#current?.day !== day) this.#current = { day, path: join(this.#serverFolder, day, this.#name) };
    return this.#current.path;
  }

  /** Synchronous, so that a record is with the OS before its answer leaves, whatever kills the process. */
  append(day: string, line: string): void {
    const path = this.pathOn(day);
    // A full disk can take half a record. The next one must not be glued to it.
    const text = this.#mayEndMidLine ? `\n${line}\n` : `${line}\n`;
    this.#mayEndMidLine = true;
    try {
      appendFileSync(path, text, OWNER_ONLY_FILE);
    } catch (error) {
      if (!isMissingFile(error)) throw error;
      mkdirSync(dirname(path), OWNER_ONLY_FOLDERS);
      appendFileSync(path, text, OWNER_ONLY_FILE);
    }
    this.#mayEndMidLine = false;
  }
}
