import { Command } from 'commander';
import { MAX_PAGE_ROWS } from '@shared/contract/queries.ts';
import type { Problem } from '@shared/contract/status.ts';
import { countOf } from '@shared/counts.ts';
import { pathOption, type PathOptions } from './arguments.ts';
import { print, printJson } from './terminal.ts';
import { describeProblem, withService } from './with-service.ts';

async function check(options: PathOptions & { json?: boolean }) {
  await withService(options, async (service, signal) => {
    const report = await service.whenCaughtUp(async ({ files, sequence, problems: count }) => {
      const scope = { filter: '', asOf: { sequence, time: Date.now() } };
      const { total: records } = await service.calls.countRecords({ scope }, signal);
      const problems: Problem[] = [];
      for (let offset = 0; offset < count; offset += MAX_PAGE_ROWS) {
        problems.push(...(await service.calls.listProblems({ offset, limit: MAX_PAGE_ROWS }, signal)));
      }
      return { files, records, problems };
    }, signal);

    const { files, records, problems } = report;
    if (problems.length > 0) process.exitCode = 1;
    if (options.json) return printJson(report);
    const totals = [countOf(files, 'file'), countOf(records, 'record'), countOf(problems.length, 'problem')];
    await print([...problems.map(describeProblem), totals.join(', '), ''].join('\n'));
  });
}

export const checkCommand = () =>
  new Command('check')
    .description('list the lines and files that cannot be read; exits with 1 if there are any')
    .addOption(pathOption())
    .option('--json', 'print {files, records, problems: [{file, line, cause}]}')
    .addHelpText('after', '\nExamples:\n  tooltrail check\n  tooltrail check --path ./logs --json')
    .action(check);
