import { isDesktop } from '../service/client.ts';
import { openOverlay } from '../state/overlay.ts';
import { Button } from '../widgets/Button.tsx';
import { choosePaths } from './actions.ts';

/** The ways to more logs. `files` says what happens to single files. */
export function AddButtons({ files }: { files: 'open' | 'add' }) {
  return (
    <>
      <Button look="primary" onClick={() => openOverlay('addServer')}>
        Add a server…
      </Button>
      {isDesktop && (
        <>
          <Button onClick={() => choosePaths('add', 'folders')}>Add a folder…</Button>
          <Button onClick={() => choosePaths(files, 'files')}>
            {files === 'add' ? 'Add files…' : 'Open files…'}
          </Button>
        </>
      )}
    </>
  );
}
