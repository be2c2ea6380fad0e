import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { provideCorpus, type Corpus } from './corpus/corpus.ts';
import { writeServerLogs } from './corpus/server-logs.ts';
import { Home } from './programs.ts';

/** The disk space that the parts of one run share. */
export class Bench {
  readonly #folder: string;
  readonly #homes: string;

  constructor(folder: string) {
    this.#folder = folder;
    this.#homes = join(folder, 'homes');
  }

  corpus(name: string, fill: (corpus: Corpus) => void): Corpus {
    return provideCorpus(join(this.#folder, name), fill);
  }

  standardCorpus(calls: number): Corpus {
    return this.corpus(`calls-${calls}`, (corpus) => writeServerLogs(corpus, { calls }));
  }

  newHome(): Home {
    mkdirSync(this.#homes, { recursive: true });
    return new Home(this.#homes);
  }

  removeHomes() {
    rmSync(this.#homes, { recursive: true, force: true });
  }
}
