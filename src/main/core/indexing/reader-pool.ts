import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Tinypool } from 'tinypool';
import type { FileTask } from './read-file.ts';
import type { ReadJob, ReadResult } from './read-worker.ts';

/** DuckDB loads about as fast as three threads parse. */
export const READER_THREADS = Math.min(3, availableParallelism());

const IDLE_MS = 5000;

/** Parses off the main thread. One thread stays for the live tail; the others end when idle. */
export class ReaderPool {
  readonly #workFolder: string;
  readonly #pool = new Tinypool({
    // Named in package.json, so that the source under test finds the same built file as the bundle.
    filename: createRequire(import.meta.url).resolve('#read-worker'),
    minThreads: 1,
    maxThreads: READER_THREADS,
    idleTimeout: IDLE_MS,
    useAtomics: false,
    execArgv: [],
  });
  #batches = 0;

  constructor(workFolder: string) {
    this.#workFolder = workFolder;
  }

  read(files: FileTask[]): Promise<ReadResult> {
    const job: ReadJob = { files, batchPath: join(this.#workFolder, String(this.#batches++)) };
    return this.#pool.run(job) as Promise<ReadResult>;
  }

  close() {
    return this.#pool.destroy();
  }
}
