import type { PathUse } from '@shared/contract/host.ts';
import { call } from '../service/client.ts';
import { attempt } from '../state/notices.ts';

export const choosePaths = (use: PathUse, kind: 'folders' | 'files') =>
  attempt(call('choosePaths', { use, kind }));

export const closeOpenedPaths = () => attempt(call('closeOpenedPaths', {}));

export const openSamples = () => attempt(call('openSamples', {}));
