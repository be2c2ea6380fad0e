import { expect } from '@playwright/test';
import spawn from 'cross-spawn';
import { once } from 'node:events';
import { join } from 'node:path';
import { ROOT } from './launch.ts';

export const CLI = [process.execPath, join(ROOT, 'out/main/cli.js')];

export function startProgram([command, ...args], options) {
  const child = spawn(command, args, options);
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output))
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const ended = once(child, 'close').then(([code]) => code);
  return {
    output,
    ended,
    /** Waits until the program prints something, and returns it. */
    async printed(name, pattern) {
      await expect
        .poll(() => (pattern.test(output[name]) ? output[name] : output.stderr + output.stdout))
        .toMatch(pattern);
      return pattern.exec(output[name])[0];
    },
    stop() {
      child.kill();
      return ended;
    },
  };
}

/** Returns what a program prints, once it has ended well. */
export async function runProgram(command, options) {
  const { output, ended } = startProgram(command, options);
  expect(await ended, output.stdout + output.stderr).toBe(0);
  return output.stdout;
}
