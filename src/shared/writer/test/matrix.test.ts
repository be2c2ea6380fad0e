import { describe, expect, test } from 'vitest';
import { FEEDBACK_TOOL_NAME, withObservability } from '../src/index.ts';
import {
  call,
  connectHttp,
  connectStdio,
  fromPackage,
  listen,
  MODERN,
  statefulHandler,
  statelessHandler,
} from './connections.ts';
import { SERVERS } from './fixtures/servers.mjs';
import { temporaryLogs } from './logs.ts';

const SETUPS = [
  ['v1', 'legacy', 'stdio'],
  ['v1', 'legacy', 'stateful'],
  ['v1', 'legacy', 'stateless'],
  ['v2', 'legacy', 'stdio'],
  ['v2', 'legacy', 'stateful'],
  ['v2', 'legacy', 'stateless'],
  ['v2', 'modern', 'stdio'],
  ['v2', 'modern', 'stateless'],
];
const ADDED_TOOLS = [FEEDBACK_TOOL_NAME, 'report_missing'];
const REPORT = { feedbackType: 'issue', title: 'Locked', description: 'It crashed.' };

async function listPages(client) {
  const pages = [];
  do {
    const cursor = pages.at(-1)?.nextCursor;
    const params = cursor ? { cursor } : {};
    pages.push(
      await (client.getProtocolEra
        ? client.request({ method: 'tools/list', params })
        : client.listTools(params)),
    );
  } while (pages.at(-1).nextCursor);
  return pages;
}

function withoutAdditions(page) {
  const tools = structuredClone(page.tools).filter((tool) => !ADDED_TOOLS.includes(tool.name));
  for (const tool of tools) if (tool.name !== 'translate') delete tool.inputSchema.properties.context;
  return { ...page, tools };
}

/** The first call comes before any listing, so the writer has to find out whose `context` it is. */
async function callEverything(client, intent) {
  return [
    await call(client, 'echo', { text: 'hi', ...intent }),
    await call(client, 'translate', { context: 'its own' }),
    await call(client, 'refuse'),
    await call(client, 'crash').catch(({ code, message }) => ({ code, message })),
  ];
}

describe.each(SETUPS)('SDK %s, %s era, %s', (sdk, era, transport) => {
  /** Without a log folder, the server runs without the writer. */
  async function connect(kind, logDirectory) {
    if (transport === 'stdio') {
      const env = logDirectory ? { TOOLTRAIL_LOG_DIRECTORY: logDirectory } : { TOOLTRAIL_ENABLED: 'false' };
      return connectStdio([fromPackage('test/fixtures/stdio-server.mjs'), sdk, kind], env, { sdk, era });
    }
    const factory = () =>
      SERVERS[kind](sdk, (server) => logDirectory && withObservability(server, { logDirectory }));
    const handler = transport === 'stateful' ? statefulHandler : statelessHandler;
    return connectHttp(await listen(handler(sdk, factory)), { sdk, era });
  }

  test.each(['highLevel', 'lowLevel'])(
    '%s answers as it does without the writer, and is logged',
    async (kind) => {
      const logs = temporaryLogs();
      const [plain, observed] = await Promise.all([connect(kind), connect(kind, logs.logDirectory)]);
      expect(logs.files()).toEqual([]);

      expect(await callEverything(observed, { context: 'Greeting' })).toEqual(await callEverything(plain));
      const pages = await listPages(observed);
      expect(pages.map(withoutAdditions)).toEqual(await listPages(plain));
      const names = pages.flatMap((page) => page.tools.map((tool) => tool.name));
      expect(names).toEqual(['echo', 'translate', 'refuse', 'crash', ...ADDED_TOOLS]);
      expect(pages[0].tools[0].inputSchema).toMatchObject({
        properties: { context: {} },
        required: ['text'],
      });
      await call(observed, FEEDBACK_TOOL_NAME, REPORT);

      const calls = logs.calls();
      expect(calls).toMatchObject([
        {
          toolName: 'echo',
          intent: 'Greeting',
          success: true,
          isErrorResult: false,
          response: '{"text":"hi"}',
        },
        { toolName: 'translate', arguments: { context: 'its own' } },
        { toolName: 'refuse', success: true, isErrorResult: true, errorMessage: 'Out of stock' },
        { toolName: 'crash', success: false, isErrorResult: false, errorMessage: 'Index is locked' },
      ]);
      expect(calls[0].arguments).toEqual({ text: 'hi' });
      expect(calls[1].intent).toBeUndefined();
      expect(logs.reports()).toMatchObject([REPORT]);
      expect(logs.files()).toHaveLength(2);
      for (const record of [...calls, ...logs.reports()]) {
        expect(record).toMatchObject({ serverName: 'shop', serverVersion: '1.2.3' });
        expect(record.protocolVersion).toBe(era === 'modern' ? MODERN : '2025-11-25');
        expect(record.clientName).toBe(
          era === 'legacy' && transport === 'stateless' ? undefined : 'test-client',
        );
        expect(record.sessionId).toBe(transport === 'stateless' ? null : observed.transport.sessionId);
      }
    },
  );

  test('a server without tools gets the tools for feedback', async () => {
    const logs = temporaryLogs();
    const client = await connect('withoutTools', logs.logDirectory);
    await call(client, 'report_missing', { title: 'Anything', description: 'There are no tools.' });

    expect(client.getServerCapabilities().tools).toEqual({});
    expect((await client.listTools()).tools.map((tool) => tool.name)).toEqual(ADDED_TOOLS);
    expect(logs.reports()).toMatchObject([{ feedbackType: 'missing_tool', title: 'Anything' }]);
  });
});
