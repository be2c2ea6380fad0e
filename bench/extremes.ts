import type { Bench } from './bench.ts';
import type { Corpus } from './corpus/corpus.ts';
import { writeServerLogs } from './corpus/server-logs.ts';
import { writeOneFile } from './corpus/special-logs.ts';
import { MAX_MEGABYTES } from './indexing.ts';
import { readIntoCache } from './programs.ts';
import { COUNT, MEGABYTES, MILLISECONDS, SECONDS, type Note } from './report.ts';
import { AppWindow, GRID, rowCountOf } from './window/app-window.ts';

/** Each fills a corpus, at a share of its full size. */
export const EXTREMES: Record<string, (corpus: Corpus, scale: number) => void> = {
  'many-calls': (corpus, scale) =>
    writeServerLogs(corpus, { calls: 5e6 * scale, responseLength: 10, callsPerFile: 2000 }),
  'tiny-files': (corpus, scale) => writeServerLogs(corpus, { calls: 30_000 * scale, callsPerFile: 1 }),
  'one-file': (corpus, scale) => writeOneFile(corpus, 2e9 * scale, 2000),
  'huge-responses': (corpus, scale) => writeOneFile(corpus, 1e9 * scale, 1e7),
};

/** Opens the corpus in the window from cold, and goes to its last row. */
export async function measureExtreme(bench: Bench, corpus: Corpus, note: Note) {
  readIntoCache(corpus.files);
  note('Logs', corpus.bytes / 1e6, MEGABYTES);
  note('Files', corpus.files.length, COUNT);
  note('Calls', corpus.calls, COUNT);
  await AppWindow.use(bench.newHome(), [corpus.folder], async (window) => {
    note('First rows after the window opens', window.firstRowsMs, MILLISECONDS);
    note('Full index, from the launch', await window.untilIndexed(corpus.calls), SECONDS);
    const lastRow = `${rowCountOf(corpus.calls)} [aria-rowindex="${corpus.calls + 1}"][aria-selected=true]`;
    const end = () => window.page.locator(GRID).press('End');
    note(
      'End key to the last row',
      await window.toPaint('keydown', end, { selector: lastRow }),
      MILLISECONDS,
    );
    note('Peak memory, all processes', window.peakMegabytes, MEGABYTES, MAX_MEGABYTES);
  });
}
