// The entry of the worker threads, which turn log files into batch files.
import { BatchWriter, type BatchFile } from '../store/batch-file.ts';
import { PROBLEMS, RECORDS } from '../store/schema.ts';
import { causeOf, isMissing } from '../tail/causes.ts';
import { readFile, type FileResult, type FileTask } from './read-file.ts';

export interface ReadJob {
  files: FileTask[];
  /** The batch files' path, less their endings. */
  batchPath: string;
}

export interface ReadResult {
  read: FileResult[];
  failed: { path: string; cause: string; isMissing: boolean }[];
  records: BatchFile;
  problems: BatchFile;
}

function attempt(job: ReadJob, failed: ReadResult['failed']): ReadResult | undefined {
  const records = new BatchWriter(RECORDS, `${job.batchPath}.records.csv`);
  const problems = new BatchWriter(PROBLEMS, `${job.batchPath}.problems.csv`);
  const read: FileResult[] = [];
  try {
    for (const task of job.files.filter(({ path }) => !failed.some((failure) => failure.path === path))) {
      const rowsBefore = records.rows + problems.rows;
      try {
        read.push(
          readFile(task, { addRecord: (row) => records.add(row), addProblem: (row) => problems.add(row) }),
        );
      } catch (error) {
        if (records.hasFailed || problems.hasFailed) throw error;
        failed.push({ path: task.path, cause: causeOf(error), isMissing: isMissing(error) });
        // Rows without their file's new offset would be read a second time, so the batch starts over.
        if (records.rows + problems.rows > rowsBefore) return undefined;
      }
    }
    return { read, failed, records: records.finish(), problems: problems.finish() };
  } finally {
    records.close();
    problems.close();
  }
}

export default function runJob(job: ReadJob): ReadResult {
  const failed: ReadResult['failed'] = [];
  for (;;) {
    const result = attempt(job, failed);
    if (result) return result;
  }
}
