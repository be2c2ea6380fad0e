import { fileURLToPath } from 'node:url';

const fromRoot = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** Mirrors `paths` in tsconfig.base.json. The app bundles the writer's source, not its package. */
export const alias = {
  '@test': fromRoot('test/support'),
  '@shared': fromRoot('src/shared'),
  '@tooltrail/writer': fromRoot('src/shared/writer/src'),
};
