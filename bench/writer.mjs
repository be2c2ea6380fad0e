// The time that the writer adds to a tool call, against pino's synchronous write of the same record.
// Calls come back to back, so many share one `open` of the log. A lone call also pays for that.
// Run `npm run build`, then `node bench/writer.mjs`.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { withObservability } from '@tooltrail/writer';
import pino from 'pino';

const TARGET_RATIO = 4;
const CALLS_PER_ROUND = 200;
const WARM_UP_ROUNDS = 20;
const ROUNDS = 101;

const ARGUMENTS = { query: 'open orders', limit: 20, apiKey: 'not-a-real-one' };
const ORDERS = Array.from({ length: 7 }, (_, n) => ({
  id: `ORD-${48200 + n}`,
  status: 'awaiting_payment',
  createdAt: `2026-09-1${n}T08:03:24Z`,
  total: 19.5 * n,
  note: n === 3 ? 'Send the invoice to accounts@example.org' : 'Leave it at the front desk if nobody is in',
}));
const RESPONSE = JSON.stringify(ORDERS);

/** A real client and server, joined in memory so that no pipe's noise hides the difference. */
async function connect(options) {
  const info = { name: 'bench', version: '1.0.0' };
  const server = new McpServer(info);
  const observability = withObservability(server, options);
  server.registerTool('search', {}, () => ({ content: [{ type: 'text', text: RESPONSE }] }));
  const client = new Client(info);
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(serverSide), client.connect(clientSide)]);
  const call = () => client.callTool({ name: 'search', arguments: ARGUMENTS });
  return { call, file: observability.currentLogFilePath };
}

async function microsecondsPer(action) {
  const start = performance.now();
  for (let n = 0; n < CALLS_PER_ROUND; n++) await action();
  return ((performance.now() - start) * 1000) / CALLS_PER_ROUND;
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const linesIn = (file) => readFileSync(file, 'utf8').trimEnd().split('\n');

async function measure(folder) {
  const plain = await connect({ enabled: false });
  const observed = await connect({ logDirectory: folder });
  await observed.call();
  const record = JSON.parse(linesIn(observed.file)[0]);
  assert.doesNotMatch(JSON.stringify(record), /example\.org|not-a-real-one/);
  const pinoFile = join(folder, 'pino.jsonl');
  const logger = pino({ base: null, timestamp: false }, pino.destination({ dest: pinoFile, sync: true }));

  // Short rounds take turns, so that a change in the machine's load hits all three alike.
  const rounds = [];
  while (rounds.length < WARM_UP_ROUNDS + ROUNDS) {
    // Lets timers run, such as the one that closes the log.
    await setImmediate();
    const without = await microsecondsPer(plain.call);
    const added = (await microsecondsPer(observed.call)) - without;
    rounds.push({ without, added, pino: await microsecondsPer(() => logger.info(record)) });
  }
  assert.equal(linesIn(observed.file).length, rounds.length * CALLS_PER_ROUND + 1);
  assert.equal(linesIn(pinoFile).length, rounds.length * CALLS_PER_ROUND);
  return rounds.slice(WARM_UP_ROUNDS);
}

const folder = mkdtempSync(join(tmpdir(), 'tooltrail-bench-'));
const rounds = await measure(folder).finally(() => rmSync(folder, { recursive: true }));
const medianOf = (name) => median(rounds.map((round) => round[name]));
const ratio = medianOf('added') / medianOf('pino');

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}
Median of ${ROUNDS} rounds of ${CALLS_PER_ROUND} calls, a response of ${RESPONSE.length} characters, redaction on
A call without the writer  ${medianOf('without').toFixed(1)} µs
Added by the writer        ${medianOf('added').toFixed(1)} µs
pino, the same record      ${medianOf('pino').toFixed(1)} µs
Ratio                      ${ratio.toFixed(2)} (target: at most ${TARGET_RATIO})`);
