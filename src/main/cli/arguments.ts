// The arguments that several commands take.
import { Argument, Option } from 'commander';
import { parseFilter, requireTerms } from '@shared/filter/parse.ts';
import { warn } from './terminal.ts';

export interface PathOptions {
  path?: string[];
}

export const pathOption = () =>
  new Option(
    '-p, --path <path>',
    'a log file or folder to read in place of the saved sources (repeatable)',
  ).argParser((path: string, earlier: string[] | undefined) => [...(earlier ?? []), path]);

export const filterArgument = () =>
  new Argument('[filter...]', 'filter text; put it after -- if it starts with -');

/** Checks a filter before any log is read. */
export function readFilter(words: string[]): string {
  const filter = words.join(' ');
  requireTerms(filter);
  for (const { message } of parseFilter(filter).hints) warn(message);
  return filter;
}
