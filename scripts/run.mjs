// The entry of the npm scripts. It imports nothing that needs installing, so it works in a fresh clone.
import { ensureDisplay } from './display.mjs';
import { ensureElectron } from './electron-runtime.mjs';
import { ensureDependencies } from './install.mjs';
import { ROOT, run, runTool, StepError } from './processes.mjs';

const sandboxFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

const buildApp = () => runTool('electron-vite', ['build', '--logLevel', 'warn']);
const buildWriter = () =>
  run(process.execPath, ['src/shared/writer/build.mjs'], { name: 'The writer build' });

async function check() {
  await runTool('prettier', ['--check', '.']);
  await runTool('eslint', ['--max-warnings', '0', '.']);
  await runTool('tsc', ['-p', 'tsconfig.node.json'], 'typescript');
  await runTool('tsc', ['-p', 'tsconfig.web.json'], 'typescript');
}

async function testWindow(args) {
  await ensureElectron();
  const stopDisplay = await ensureDisplay();
  try {
    await runTool('playwright', ['test', ...args], '@playwright/test');
  } finally {
    stopDisplay();
  }
}

const tasks = {
  async build() {
    await buildWriter();
    await buildApp();
  },

  async start(args) {
    await buildApp();
    const electron = await ensureElectron();
    // npm moves to the project's root, but relative paths mean the folder that the user was in.
    await run(electron, [...sandboxFlags, ROOT, ...args], { cwd: process.env.INIT_CWD });
  },

  async dev(args) {
    await ensureElectron();
    await runTool('electron-vite', ['dev', '--watch', '--', ...sandboxFlags, ...args]);
  },

  async test() {
    await check();
    await tasks.build();
    await runTool('vitest', ['run']);
    await testWindow([]);
  },

  async e2e(args) {
    await tasks.build();
    await testWindow(args);
  },
};

const [task, ...args] = process.argv.slice(2);
// Terminals inside Electron editors may set this, which would turn the app into plain Node.
delete process.env.ELECTRON_RUN_AS_NODE;
try {
  await ensureDependencies();
  await tasks[task](args);
} catch (error) {
  if (!(error instanceof StepError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
