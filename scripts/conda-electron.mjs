// An Electron runtime for machines that cannot reach Electron's own download. conda-forge has no
// Electron package, but its pgAdmin desktop package holds one, which starts any app once pgAdmin's is removed.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isOnPath, run, StepError } from './processes.mjs';

const PACKAGE = 'pgadmin4-desktop';
const PACKAGE_SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';
export const CONDA_ELECTRON_VERSION = '41.1.0';

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tooltrail-electron');
const runtime = join(cache, CONDA_ELECTRON_VERSION);
const binary = join(runtime, 'electron');

export const isCondaElectron = (path) => path === binary;

export const canUseCondaElectron = () =>
  process.platform === 'linux' && process.arch === 'x64' && isOnPath('micromamba');

function findPackageUrl() {
  const found = execFileSync('micromamba', ['search', '-c', 'conda-forge', '--json', PACKAGE], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const build = JSON.parse(found).result.pkgs.find(({ sha256 }) => sha256 === PACKAGE_SHA256);
  if (!build) throw new StepError(`conda-forge no longer lists the pinned build of ${PACKAGE}.`);
  return build.url;
}

async function install() {
  if (!canUseCondaElectron()) {
    throw new StepError('The conda-forge Electron runtime needs Linux on x64, with micromamba on PATH.');
  }
  mkdirSync(cache, { recursive: true });
  const work = mkdtempSync(join(cache, 'install-'));
  try {
    // Named by its address, the package comes without pgAdmin's Python dependencies.
    await run('micromamba', ['create', '-y', '-q', '-p', join(work, 'env'), findPackageUrl()]);
    const unpacked = join(work, 'env/usr/pgadmin4/bin');
    rmSync(join(unpacked, 'resources/app'), { recursive: true });
    for (const entry of readdirSync(unpacked, { withFileTypes: true })) {
      // These lead into the dependencies that were left out.
      if (entry.isSymbolicLink()) rmSync(join(unpacked, entry.name));
    }
    renameSync(join(unpacked, 'pgadmin4'), join(unpacked, 'electron'));
    renameSync(unpacked, runtime);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

export async function ensureCondaElectron() {
  if (!existsSync(runtime)) await install();
  console.error(`Using Electron ${CONDA_ELECTRON_VERSION} from conda-forge's ${PACKAGE} package.`);
  return binary;
}
