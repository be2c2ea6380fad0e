import { Command, InvalidArgumentError, Option } from 'commander';
import type { Scope } from '@shared/contract/queries.ts';
import type { Status } from '@shared/contract/status.ts';
import type { Export, Service } from '../core/service/service-api.ts';
import { follow } from './follow.ts';
import { pathOption, readFilter, reportProblems, withService, type PathOptions } from './session.ts';
import { tableHeader, tableRow } from './table.ts';
import { counted, print, showProgress, warn } from './terminal.ts';

const FORMATS = ['table', 'jsonl', 'csv', 'parquet'] as const;
type Format = (typeof FORMATS)[number];

interface QueryOptions extends PathOptions {
  format?: Format;
  out?: string;
  count?: boolean;
  limit?: number;
  follow?: boolean;
  redact?: boolean;
}

type Extract = Omit<Export, 'format'>;

function parseLimit(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

function defaultFormat(out: string | undefined): Format {
  if (out === undefined) return process.stdout.isTTY ? 'table' : 'jsonl';
  return (['csv', 'parquet'] as const).find((format) => out.toLowerCase().endsWith(`.${format}`)) ?? 'jsonl';
}

function checkParquet({ out, follow, count }: QueryOptions) {
  if (follow) throw new InvalidArgumentError('A Parquet file has to end, so --follow writes jsonl or csv.');
  if (out === undefined && !count && process.stdout.isTTY)
    throw new InvalidArgumentError('Parquet is no text for a terminal. Name a file with --out.');
}

async function printRecords(service: Service, extract: Extract, format: Format, signal: AbortSignal) {
  if (format !== 'table') return service.exportTo({ ...extract, format }, print, signal);
  if (extract.after === undefined) await print(tableHeader());
  await service.forEachRows(extract, (rows) => print(rows.map(tableRow).join('')), signal);
}

async function saveRecords(
  service: Service,
  extract: Extract,
  format: Format,
  out: string,
  signal: AbortSignal,
) {
  if (format === 'table')
    throw new InvalidArgumentError('--out writes jsonl, csv or parquet. To save a table, use > FILE.');
  const onProgress = (done: number, total: number) => showProgress(`Exporting… ${done} of ${total}`);
  const records = await service.exportToFile({ ...extract, format }, out, { signal, onProgress });
  const source = await service.sourceWatching(out);
  if (source) warn(`${out} is inside the watched folder ${source}, which will now show these records twice.`);
  if (process.stderr.isTTY) warn(`Wrote ${counted(records, 'record')} to ${out}.`);
}

async function query(words: string[], options: QueryOptions) {
  const filter = readFilter(words);
  const { limit, out, redact } = options;
  const format = options.format ?? defaultFormat(out);
  if (format === 'parquet') checkParquet(options);
  const scopeAt = ({ sequence }: Status): Scope => ({ filter, asOf: { sequence, time: startedAt } });
  const startedAt = Date.now();

  await withService({ path: options.path, live: options.follow }, async (service, signal) => {
    const printed = await service.whenCaughtUp(async (status) => {
      await reportProblems(service, status);
      const scope = scopeAt(status);
      if (options.count) {
        const { matched } = await service.calls.countRecords({ scope }, signal);
        await print(`${Math.min(matched, limit ?? Infinity)}\n`);
      } else if (out === undefined) {
        await printRecords(service, { scope, limit, redact, completeOnly: options.follow }, format, signal);
      } else {
        await saveRecords(service, { scope, limit, redact }, format, out, signal);
      }
      return status;
    }, signal);
    if (!options.follow) return;
    await follow(service, printed, signal, (status, after) =>
      printRecords(service, { scope: scopeAt(status), after, redact }, format, signal),
    );
  });
}

export const queryCommand = () =>
  new Command('query')
    .description('print calls and reports, oldest first')
    .argument('[filter...]', 'filter text; put it after -- if it starts with -')
    .addOption(pathOption())
    .addOption(new Option('--format <format>', 'default: table on a terminal, else jsonl').choices(FORMATS))
    .option('--out <file>', 'write to a file, as csv or parquet if its name ends so, and else as jsonl')
    .addOption(new Option('--count', 'print only the number of matches').conflicts(['out', 'follow']))
    .option('--limit <n>', 'only the newest n', parseLimit)
    .addOption(new Option('--follow', 'keep printing new records').conflicts('out'))
    .option('--redact', 'take out secrets and personal data, as far as patterns find them')
    .addHelpText(
      'after',
      `
Examples:
  tooltrail query 'server:StockRoom is:failed duration>100ms'
  tooltrail query is:feedback since:7d --redact --out feedback.csv
  tooltrail query --follow --limit 10 -- -outcome:ok`,
    )
    .action(query);
