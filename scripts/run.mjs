// The entry of the npm scripts. It imports nothing that needs installing, so it works in a fresh clone.
import { join, resolve } from 'node:path';
import { ensureBrowser } from './browser.mjs';
import { build, buildBench, buildSandbox, forgetAppBuild, SANDBOX } from './build.mjs';
import { ensureDisplay, hasDisplay } from './display.mjs';
import { ensureElectron, ensureElectronLibraries } from './electron-runtime.mjs';
import { ensureDependencies } from './install.mjs';
import { packageApp } from './package.mjs';
import { ROOT, run, runScript, runTool } from './processes.mjs';

// npm moves to the project's root, but relative paths mean the folder that the user was in.
const USER_FOLDER = process.env.INIT_CWD ?? ROOT;

const CLI = join(ROOT, 'out/main/cli.js');

async function prepareViewer() {
  await build();
  // Without them the window fails, and the command serves to a browser.
  if (hasDisplay()) await ensureElectronLibraries().catch((error) => console.error(error.message));
}

async function runSandbox(program, args) {
  await buildSandbox();
  await run(process.execPath, [join(ROOT, SANDBOX, 'dist', program), ...args], { name: 'The sandbox' });
}

async function check() {
  await runTool('prettier', ['--check', '.']);
  await runTool('eslint', ['--max-warnings', '0', '.']);
  await runTool('tsc', ['-p', 'tsconfig.node.json'], 'typescript');
  await runTool('tsc', ['-p', 'tsconfig.web.json'], 'typescript');
  await runTool('tsc', ['-p', 'bench'], 'typescript');
}

async function testWindow(args) {
  await ensureElectron();
  await ensureBrowser();
  const stopDisplay = await ensureDisplay();
  try {
    await runTool('playwright', ['test', ...args], '@playwright/test');
  } finally {
    stopDisplay();
  }
}

const tasks = {
  build,

  /** For `npm pack` and installs from git. A plain install in a clone leaves the build to the first start. */
  async prepare() {
    const { npm_command: command, npm_config_global: isGlobal } = process.env;
    const isPlainInstall =
      ['install', 'ci'].includes(command) && !isGlobal && resolve(USER_FOLDER) === resolve(ROOT);
    if (!isPlainInstall) await build();
  },

  async start(args) {
    await prepareViewer();
    await run(process.execPath, [CLI, ...args], {
      name: 'Tooltrail',
      cwd: USER_FOLDER,
    });
  },

  async dev(args) {
    await build();
    forgetAppBuild();
    await ensureElectron();
    const sandboxFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
    const resolved = args.map((arg) => (arg.startsWith('-') ? arg : resolve(USER_FOLDER, arg)));
    await runTool('electron-vite', ['dev', '--watch', '--', ...sandboxFlags, ...resolved]);
  },

  async demo() {
    await prepareViewer();
    await runSandbox('demo.js', [CLI]);
  },

  sandbox: (args) => runSandbox('main.js', args),

  recordSamples: () => runSandbox('record-samples.js', ['assets/sample-logs.jsonl.gz']),

  async package(args) {
    await build();
    await packageApp(args);
  },

  async bench(args) {
    await build();
    const program = await buildBench();
    await ensureElectron();
    const stopDisplay = await ensureDisplay();
    await run(process.execPath, [program, ...args], { name: 'The benchmark' }).finally(stopDisplay);
  },

  async test() {
    await check();
    await build();
    await runTool('vitest', ['run']);
    await testWindow([]);
  },

  async e2e(args) {
    await build();
    await testWindow(args);
  },
};

const [task, ...args] = process.argv.slice(2);
// Terminals inside Electron editors may set this, which would turn the app into plain Node.
delete process.env.ELECTRON_RUN_AS_NODE;
await runScript(async () => {
  await ensureDependencies();
  await tasks[task](args);
});
