import { Command, InvalidArgumentError } from 'commander';
import type { ServerComparison, ToolStats, VersionPair } from '@shared/contract/insights.ts';
import { filterArgument, pathOption, readFilter, type PathOptions } from './arguments.ts';
import { comparisonTable, statsTable } from './stats-tables.ts';
import { plainLine, print, printJson, warn } from './terminal.ts';
import { withLogs } from './with-service.ts';

interface StatsOptions extends PathOptions {
  json?: boolean;
  /** True stands for the latest two versions. */
  compare?: VersionPair | true;
}

function parseVersions(text: string): VersionPair {
  const [before, after, ...rest] = text.split('..');
  if (!before || !after || rest.length > 0 || before === after)
    throw new InvalidArgumentError('It must be two different versions, such as 1.4.2..1.5.0.');
  return { before, after };
}

function printStats(stats: ToolStats[], { json }: StatsOptions) {
  if (!json) return print(statsTable(stats));
  // Scripts rely on these fields, so a figure that the service gains does not join them by itself.
  const tools = stats.map(({ server, tool, calls, failed, p50Ms, p95Ms, p99Ms, maxMs, responseChars }) => {
    return { server, tool, calls, failed, p50Ms, p95Ms, p99Ms, maxMs, responseChars };
  });
  return printJson({ tools });
}

function printComparison(servers: ServerComparison[], { json, compare }: StatsOptions) {
  if (servers.length === 0) {
    const wanted =
      typeof compare === 'object' ? `both ${compare.before} and ${compare.after}` : 'two versions';
    warn(`No server has matching calls in ${plainLine(wanted)}.`);
  }
  if (!json) return print(servers.map(comparisonTable).join('\n'));
  const tools = servers
    .flatMap((server) => server.tools)
    .map(({ server, tool, before, after, enoughData, changes }) => {
      return { server, tool, before, after, enoughData, changes };
    });
  return printJson({ tools });
}

async function stats(words: string[], options: StatsOptions) {
  const filter = readFilter(words);
  const { compare } = options;
  await withLogs(options, async ({ service: { calls }, asOf, signal }) => {
    const scope = { filter, asOf };
    if (!compare) return printStats(await calls.toolStats({ scope }, signal), options);
    const versions = compare === true ? undefined : compare;
    return printComparison(await calls.compareVersions({ scope, versions }, signal), options);
  });
}

export const statsCommand = () =>
  new Command('stats')
    .description('print figures for each tool, or what changed between two versions')
    .addArgument(filterArgument())
    .addOption(pathOption())
    .option(
      '--compare [a..b]',
      'compare two versions, by default the latest two of each server',
      parseVersions,
    )
    .option('--json', 'print {tools: [...]}')
    .addHelpText(
      'after',
      `
Examples:
  tooltrail stats since:7d
  tooltrail stats server:CodeLens --compare 1.4.2..1.5.0`,
    )
    .action(stats);
