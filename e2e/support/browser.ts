import { appWindow } from './app-window.ts';
import { test as base } from './fixtures.ts';
import { environmentFor } from './launch.ts';
import { CLI, startProgram } from './programs.ts';

export const test = base.extend({
  launchOptions: [
    process.env.TOOLTRAIL_BROWSER ? { executablePath: process.env.TOOLTRAIL_BROWSER } : { channel: 'chrome' },
    { scope: 'worker' },
  ],

  /** Runs the command line until it prints its URL. */
  serve: async ({ home }, use) => {
    const servers = [];
    await use(async (args, variables = {}) => {
      const server = startProgram([...CLI, ...args], { env: { ...environmentFor(home), ...variables } });
      servers.push(server);
      return { ...server, url: await server.printed('stdout', /^http:\S+(?=\n$)/) };
    });
    for (const server of servers) await server.stop();
  },

  /** The interface in a tab of the browser. */
  tab: async ({ page }, use) => use(appWindow(undefined, page)),
});
