import { resolve } from 'node:path';

/**
 * The paths among the program's arguments, made absolute. Switches belong to Chromium, up to a `--`.
 * Unless the app is packaged, the first argument that is no switch names the app itself.
 */
export function pathArguments(argv: readonly string[], cwd: string, isPackaged: boolean): string[] {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  return [...argv.slice(1, end).filter((argument) => !argument.startsWith('-')), ...argv.slice(end + 1)]
    .slice(isPackaged ? 0 : 1)
    .map((path) => resolve(cwd, path));
}
