import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { pathArguments } from './arguments.ts';

const cwd = resolve('somewhere');

test('skips switches and the app itself', () => {
  expect(pathArguments(['electron', '--no-sandbox', '.', 'logs'], cwd, false)).toEqual([
    resolve(cwd, 'logs'),
  ]);
});

test('takes everything after -- for a path', () => {
  expect(pathArguments(['tooltrail', 'a', '--', '-b'], cwd, true)).toEqual([
    resolve(cwd, 'a'),
    resolve(cwd, '-b'),
  ]);
});
