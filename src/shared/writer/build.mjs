// Compiles the package as ESM and as CommonJS. Types are checked with the rest of the project, not here.
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');

function compile(module, outDir) {
  const args = [tsc, '-p', 'tsconfig.build.json', '--module', module, '--outDir', outDir];
  execFileSync(process.execPath, args, { stdio: 'inherit' });
}

process.chdir(import.meta.dirname);
rmSync('dist', { recursive: true, force: true });
compile('es2022', 'dist/esm');
compile('commonjs', 'dist/cjs');
rmSync('dist/cjs/wrap', { recursive: true });
writeFileSync('dist/cjs/package.json', '{ "type": "commonjs" }\n');
