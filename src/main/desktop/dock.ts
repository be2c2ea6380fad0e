import { app } from 'electron';

const SAME_DROP_MS = 100;

/** macOS reports the files of one drop one by one. Opened that way, each would replace the one before. */
export function onDockDrop(open: (paths: string[]) => void): void {
  const paths: string[] = [];
  app.on('open-file', (event, path) => {
    event.preventDefault();
    if (paths.push(path) === 1) setTimeout(() => open(paths.splice(0)), SAME_DROP_MS);
  });
}
