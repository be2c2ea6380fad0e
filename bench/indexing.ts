import which from 'which';
import type { Bench } from './bench.ts';
import type { Corpus } from './corpus/corpus.ts';
import { writeTranscripts } from './corpus/special-logs.ts';
import { mergeByServer, timeFloor, timeJq, timeLnav } from './peers.ts';
import { COUNT, MEGABYTES, PERCENT, RATIO, SECONDS, type Note } from './report.ts';

export const MAX_MEGABYTES = 1000;

/** Returns the seconds from cold to the first answer. */
export function measureIndexing(bench: Bench, corpus: Corpus, note: Note): number {
  note('Logs', corpus.bytes / 1e6, MEGABYTES);
  note('Files', corpus.files.length, COUNT);
  const home = bench.newHome();
  const cold = home.count(corpus.folder, 'duration>1s', corpus.slowerThan1s);
  note('Full index from cold, and one count', cold.seconds, SECONDS);
  note('The same in CPU time', cold.cpuSeconds, SECONDS);
  note('Peak memory', cold.peakMegabytes, MEGABYTES, MAX_MEGABYTES);
  note('Index on disk, of the logs', (100 * home.indexBytes) / corpus.bytes, PERCENT, 35);
  note(
    'Each later count, start to exit',
    home.count(corpus.folder, 'is:failed', corpus.failed).seconds,
    SECONDS,
  );
  home.count(corpus.folder, 'is:call', corpus.calls);
  home.count(corpus.folder, 'is:feedback', corpus.feedback);
  return cold.seconds;
}

function isInstalled(program: string): boolean {
  const isFound = which.sync(program, { nothrow: true }) !== null;
  if (!isFound) console.error(`  ${program} is not on PATH, and is left out.`);
  return isFound;
}

export async function measurePeers(bench: Bench, corpus: Corpus, coldSeconds: number, note: Note) {
  note('Floor: JSON.parse of every line, on all cores', await timeFloor(corpus), SECONDS);
  const home = bench.newHome();
  const files = mergeByServer(corpus, home);
  if (isInstalled('jq')) {
    const seconds = timeJq(corpus, files);
    note('jq, each question', seconds, SECONDS);
    note('Full index against jq', coldSeconds / seconds, RATIO, 0.6);
  }
  if (isInstalled('lnav')) {
    const { load, answer } = timeLnav(corpus, files, home);
    note('lnav, load alone', load, SECONDS);
    note('lnav, load and one count', answer, SECONDS);
    note("Full index against lnav's first answer", coldSeconds / answer, RATIO, 1);
    note("Full index against lnav's load", coldSeconds / load, RATIO);
  }
}

export function measureTranscripts(bench: Bench, like: Corpus, coldSeconds: number, note: Note) {
  const corpus = bench.corpus(`transcripts-${like.calls}`, (made) => writeTranscripts(made, like.bytes));
  const { seconds } = bench.newHome().count(corpus.folder, 'origin:claude-code outcome:ok', corpus.calls);
  note('As many bytes of Claude Code transcripts', seconds, SECONDS);
  note('Transcripts against version 1', seconds / coldSeconds, RATIO, 1);
}
