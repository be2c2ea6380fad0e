// Parses every line of some files, and counts the slow calls.
import { readFileSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';

let slow = 0;
for (const file of workerData as string[]) {
  for (const line of readFileSync(file, 'utf8').split('\n')) {
    if (line === '') continue;
    const { durationMs = 0 } = JSON.parse(line.trimStart()) as { durationMs?: number };
    if (durationMs > 1000) slow++;
  }
}
parentPort?.postMessage(slow);
