import { Command, InvalidArgumentError } from 'commander';
import { RequestError } from '@shared/contract/errors.ts';
import type { Status } from '@shared/contract/status.ts';
import { follow } from './follow.ts';
import { pathOption, readFilter, reportProblems, withService, type PathOptions } from './session.ts';
import { counted, showProgress, warn } from './terminal.ts';

interface Options extends PathOptions {
  endpoint?: string;
  follow?: boolean;
  includeArguments?: boolean;
  includeResponses?: boolean;
}

/** A follower should outlast a receiver's restart. A single run should soon tell of a wrong address. */
const PATIENCE_MS = { following: 300_000, once: 15_000 };

async function forward(words: string[], options: Options) {
  const filter = readFilter(words);
  const startedAt = Date.now();
  const scopeAt = ({ sequence }: Status) => ({ filter, asOf: { sequence, time: startedAt } });

  // Loaded late, since no other command needs OpenTelemetry.
  const { openForwarder } = await import('../core/service/forwarding.ts');
  const patienceMs = options.follow ? PATIENCE_MS.following : PATIENCE_MS.once;
  const forwarder = await openForwarder({ ...options, patienceMs }).catch((error: unknown) => {
    throw error instanceof RequestError ? new InvalidArgumentError(error.message) : error;
  });

  let sent = 0;
  const onSent = (records: number) => showProgress(`Forwarded ${counted((sent += records), 'record')}`);
  await withService({ path: options.path, live: options.follow }, async (service, signal) => {
    async function send(status: Status, after?: number) {
      const extract = { scope: scopeAt(status), after, completeOnly: options.follow };
      await service.forward(forwarder, extract, signal, onSent).catch((error: unknown) => {
        if (!signal.aborted || !(error instanceof Error)) throw error;
        // Also after Ctrl+C the user needs the time to resume from. A request in flight must not hold the exit up.
        warn(error.message);
        process.exit();
      });
    }
    const first = await service.whenCaughtUp(async (status) => {
      await reportProblems(service, status);
      await send(status);
      return status;
    }, signal);
    if (options.follow) await follow(service, first, signal, send);
  }).finally(forwarder.close);
  warn(`Forwarded ${counted(sent, 'record')}.`);
}

export const forwardCommand = () =>
  new Command('forward')
    .description('send calls as spans and reports as log records to an OpenTelemetry receiver')
    .argument('[filter...]', 'filter text; put it after -- if it starts with -')
    .addOption(pathOption())
    .option('--endpoint <url>', 'the receiver, without /v1/traces; default: OTEL_EXPORTER_OTLP_ENDPOINT')
    .option('--follow', 'keep sending new records')
    .option('--include-arguments', 'also send arguments and intents, redacted')
    .option('--include-responses', 'also send responses, redacted')
    .addHelpText(
      'after',
      `
The OTEL_EXPORTER_OTLP_* variables set headers, protocol, compression and certificates.

Examples:
  tooltrail forward since:24h --endpoint http://localhost:4318
  tooltrail forward server:StockRoom since:today --follow --endpoint http://localhost:4318`,
    )
    .action(forward);
