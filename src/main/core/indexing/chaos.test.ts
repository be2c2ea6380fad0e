import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, renameSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { runCli, startCli } from '@test/cli.ts';
import { FIXTURES, linesIn, linesOf, logFolder } from '@test/logs.ts';
import { openViewer } from '@test/viewer.ts';

const WRITERS = 8;
const KILLS = 6;

const MISHAPS = {
  rotate: (file, step) => renameSync(file, file.replace(/\.jsonl$/, `.${step}.jsonl`)),
  truncate: (file) => truncateSync(file),
  delete: (file) => rmSync(file),
};

const mishap = fc.record({
  name: fc.constantFrom(...Object.keys(MISHAPS)),
  target: fc.nat(),
  pauseMs: fc.nat(150),
});

function startWriter(logs, number) {
  const args = [join(logs, `${number}.jsonl`), `server${number}`, number % 2 ? 'open' : 'reopen'];
  const child = spawn(process.execPath, [join(FIXTURES, 'appender.mjs'), ...args]);
  const ended = once(child, 'close');
  onTestFinished(() => void child.kill());
  return async () => {
    child.stdin.end();
    expect(await ended).toEqual([0, null]);
  };
}

test.skipIf(process.platform === 'win32')(
  'after eight writers, rotation, truncation, deletion and kills, the index equals the files',
  async () => {
    const logs = logFolder();
    // This viewer lives through it all. The command line takes the next slot, and is killed again and again.
    const survivor = await openViewer([logs], { live: true });
    const stops = Array.from({ length: WRITERS }, (_, number) => startWriter(logs, number));
    const files = Array.from({ length: WRITERS }, (_, number) => join(logs, `${number}.jsonl`));
    await expect.poll(() => files.every((file) => existsSync(file))).toBe(true);

    let step = 0;
    const rounds = fc.sample(fc.array(mishap, { minLength: 6, maxLength: 14 }), { seed: 8, numRuns: KILLS });
    for (const [round, mishaps] of rounds.entries()) {
      const { child, output, ended } = startCli(['query', '--follow', '--path', logs]);
      // Every other kill comes after the start-up, however slow the machine is.
      if (round % 2) await expect.poll(() => output.stdout !== '' || child.exitCode !== null).toBe(true);
      for (const { name, target, pauseMs } of mishaps) {
        const names = readdirSync(logs).sort();
        MISHAPS[name](join(logs, names[target % names.length]), step++);
        await delay(pauseMs);
      }
      expect(child.exitCode, output.stderr).toBe(null);
      child.kill('SIGKILL');
      await ended;
    }
    await Promise.all(stops.map((stop) => stop()));

    const lines = linesIn(logs).sort();
    expect(lines.length).toBeGreaterThan(100);
    const { stdout, stderr } = await runCli(['query', '--path', logs]);
    expect({ lines: linesOf(stdout).sort(), stderr }).toEqual({ lines, stderr: '' });
    await expect.poll(() => survivor.count()).toBe(lines.length);
    expect((await survivor.lines()).sort()).toEqual(lines);
    expect(await survivor.problems()).toEqual([]);
  },
);
