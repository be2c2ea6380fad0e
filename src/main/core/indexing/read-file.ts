import { closeSync, constants, fstatSync, openSync } from 'node:fs';
import { LineProblem } from '../formats/entry.ts';
import { explainForeignFile, SAMPLE_BYTES } from '../formats/foreign-file.ts';
import { parseJsonLine } from '../formats/json-line.ts';
import { findSoftError } from '../formats/soft-error.ts';
import { readVersion1 } from '../formats/version-1.ts';
import { fileKeyOf, type FileState } from '../store/file-state.ts';
import type { RecordPlace } from '../store/record-id.ts';
import type { ProblemInput, RecordInput } from '../store/schema.ts';
import { canResume, extentOf, isSameExtent } from '../tail/cursor.ts';
import { readAt, readLines, START, type Line } from '../tail/lines.ts';
import { stampOf, type Stamp } from '../tail/stamp.ts';

export interface FileTask {
  path: string;
  source: string;
  /** Absent for a file that is new, or known to have changed. */
  previous: FileState | undefined;
  /** The generation that the file gets if it is read from its start. */
  nextGeneration: number;
  /** Reading stops at the first line end past so many bytes. */
  budget: number;
}

export interface RowSink {
  addRecord: (row: RecordInput) => void;
  addProblem: (row: ProblemInput) => void;
}

export interface FileResult {
  state: FileState;
  withdrawn?: RecordPlace;
}

function interpret(line: Line) {
  const json = parseJsonLine(line.bytes);
  return json === undefined || json instanceof LineProblem ? json : readVersion1(json.value, json.text);
}

function findRefusal(fd: number, size: number) {
  const sample = (offset: number) => readAt(fd, offset, SAMPLE_BYTES).toString('latin1');
  return explainForeignFile(sample(0), sample(Math.max(0, size - SAMPLE_BYTES)));
}

const unread = ({ path, source }: FileTask, generation: number, stamp: Stamp): FileState => ({
  path,
  source,
  generation,
  cursor: { ...START, stamp, landmarks: [] },
  isCaughtUp: true,
  records: 0,
  problems: 0,
});

function readOn(fd: number, from: FileState, stamp: Stamp, task: FileTask, sink: RowSink): FileResult {
  const fileKey = fileKeyOf(from);
  const state: FileState = { ...from, source: task.source, unfinished: undefined };
  let shownBefore = from.unfinished && 'shown' in from.unfinished ? from.unfinished.shown : undefined;
  let [first, last] = from.cursor.landmarks;

  const onLine = (line: Line) => {
    const entry = interpret(line);
    if (entry === undefined) return;
    if (line.isFinished && line.bytes) [first, last] = [first ?? line, line];

    if (entry instanceof LineProblem) {
      if (!line.isFinished) {
        state.unfinished = { cause: entry.cause };
        return;
      }
      sink.addProblem({ fileKey, line, cause: entry.cause });
      state.problems++;
      return;
    }

    if (line.isFinished) state.records++;
    else state.unfinished = { shown: extentOf(line) };
    if (shownBefore && isSameExtent(shownBefore, line)) {
      shownBefore = undefined;
      return;
    }
    const softError =
      entry.outcome === 'ok' && entry.response !== null ? findSoftError(entry.response) : undefined;
    sink.addRecord({ fileKey, line, entry, softError });
  };

  const { position, isAtEnd } = readLines(fd, from.cursor, { size: stamp.size, budget: task.budget }, onLine);
  state.cursor = { ...position, stamp, landmarks: first && last ? [first, last].map(extentOf) : [] };
  state.isCaughtUp = isAtEnd;
  return { state, withdrawn: shownBefore && { fileKey, offset: shownBefore.offset } };
}

/** Passes on what is new in a file. It is open only for this read, so that its writer can always rotate it. */
export function readFile(task: FileTask, sink: RowSink): FileResult {
  // Without O_NONBLOCK, a file that was replaced by a pipe would hold the worker for ever.
  const fd = openSync(task.path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stamp = stampOf(fstatSync(fd));
    const fresh = unread(task, task.nextGeneration, stamp);
    const refusal = findRefusal(fd, stamp.size);
    if (refusal) return { state: { ...fresh, refusal } };
    const { previous } = task;
    const isResumed = previous && !previous.refusal && canResume(fd, previous.cursor, stamp);
    return readOn(fd, isResumed ? previous : fresh, stamp, task, sink);
  } finally {
    closeSync(fd);
  }
}
