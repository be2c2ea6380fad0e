import { mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { modifiedAt, ROOT, run, runNpm, runTool } from './processes.mjs';

const WRITER = 'src/shared/writer';
export const SANDBOX = 'examples/incident-sandbox';
const WRITER_OUT = 'out/writer';
const APP_INPUTS = ['src', 'assets', 'scripts', 'aliases.ts', 'electron.vite.config.ts', 'package.json'];
const NOT_INPUTS = ['node_modules', 'dist'];

function lastChange(path) {
  let entries = [];
  try {
    entries = readdirSync(join(ROOT, path));
  } catch {
    // A file has no entries.
  }
  const inputs = entries.filter((name) => !NOT_INPUTS.includes(name));
  // Making an output folder changes its parent, which would outdate the very build that made it.
  const own = inputs.length < entries.length ? 0 : modifiedAt(path);
  return Math.max(own, ...inputs.map((name) => lastChange(join(path, name))));
}

/** Runs a step unless it has finished since its inputs last changed. */
async function whenOutdated(stamp, inputs, step) {
  if (modifiedAt(stamp) > Math.max(...[...inputs, 'package-lock.json'].map(lastChange))) return;
  rmSync(join(ROOT, stamp), { force: true });
  const start = new Date();
  await step();
  writeFileSync(join(ROOT, stamp), '');
  // An edit made during the step may not be in its result.
  utimesSync(join(ROOT, stamp), start, start);
}

/** The app carries the writer for "Add a server": as a package, and the wrapper as one file that needs no install. */
async function buildWriter() {
  await run(process.execPath, [`${WRITER}/build.mjs`], { name: 'The writer build' });
  rmSync(join(ROOT, WRITER_OUT), { recursive: true, force: true });
  mkdirSync(join(ROOT, WRITER_OUT), { recursive: true });
  await runNpm(['pack', `./${WRITER}`, '--ignore-scripts', '--pack-destination', WRITER_OUT], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const vite = await import('vite');
  await vite.build({
    root: ROOT,
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: {
      ssr: `${WRITER}/bin/tooltrail-wrap.js`,
      target: 'node20.19',
      outDir: WRITER_OUT,
      emptyOutDir: false,
      rolldownOptions: { output: { entryFileNames: 'tooltrail-wrap.mjs', codeSplitting: false } },
    },
  });
}

export const buildSandbox = () =>
  whenOutdated(`${SANDBOX}/dist/.stamp`, [SANDBOX, WRITER], async () => {
    const vite = await import('vite');
    await vite.build({ configFile: join(ROOT, SANDBOX, 'vite.config.ts'), logLevel: 'warn' });
  });

export async function build() {
  await buildSandbox();
  await whenOutdated('out/writer.stamp', [WRITER], buildWriter);
  await whenOutdated('out/app.stamp', APP_INPUTS, () =>
    runTool('electron-vite', ['build', '--logLevel', 'warn']),
  );
}

/** Node 20 cannot run TypeScript. Returns the program, which stays out of `out` because that is shipped. */
export async function buildBench() {
  const outDir = 'bench/dist';
  const vite = await import('vite');
  await vite.build({
    root: ROOT,
    configFile: false,
    logLevel: 'warn',
    build: { ssr: true, outDir, rolldownOptions: { input: ['bench/main.ts', 'bench/floor-worker.ts'] } },
  });
  return join(ROOT, outDir, 'main.js');
}

/** `electron-vite dev` writes to the same folder, so the next start has to build again. */
export const forgetAppBuild = () => rmSync(join(ROOT, 'out/app.stamp'), { force: true });
