// The entry of the thread that finds and watches the files of some sources.
import { parentPort, workerData } from 'node:worker_threads';
import type { Devices, SourcePath } from './scan.ts';
import { SourceTracker } from './tracker.ts';

export interface TrackJob {
  sources: SourcePath[];
  devices: Devices;
  /** Without it, there is one scan and no more. */
  live: boolean;
}

export type TrackCommand = 'startWatching' | 'requestScan';

const { sources, devices, live } = workerData as TrackJob;
const tracker = new SourceTracker(sources, devices, (finding) => parentPort?.postMessage(finding));
if (live) tracker.startSweeping();
parentPort?.on('message', (command: TrackCommand) => tracker[command]());
