import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'tooltrail-writer-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const logFilesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.jsonl'))
    .sort()
    .map((name) => join(folder, name));

export const recordsIn = (file) =>
  new TextDecoder()
    .decode(readFileSync(file))
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));

/** A log folder for one test, and ways to read it. */
export function temporaryLogs() {
  const logDirectory = temporaryFolder();
  const files = () => logFilesIn(logDirectory);
  const isFeedback = (file) => file.endsWith('.feedback.jsonl');
  return {
    logDirectory,
    files,
    text: () => files().reduce((text, file) => text + readFileSync(file, 'utf8'), ''),
    calls: () => files().flatMap((file) => (isFeedback(file) ? [] : recordsIn(file))),
    reports: () => files().filter(isFeedback).flatMap(recordsIn),
  };
}
