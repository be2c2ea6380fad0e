import type { QueryContext } from '../store/query-context.ts';
import type { Workspace } from './workspace.ts';
import type { Workspaces } from './workspaces.ts';

/** Makes service calls that run on the index in view. */
export const queryOn =
  (workspaces: Workspaces) =>
  <Request, Result>(
    run: (context: QueryContext, request: Request, workspace: Workspace) => Promise<Result>,
  ) =>
  async (request: Request, signal?: AbortSignal) => {
    const workspace = await workspaces.current();
    return workspace.query(signal, (context) => run(context, request, workspace));
  };
export type Query = ReturnType<typeof queryOn>;

/** Makes a service call that has no result. */
export const command =
  <Request>(run: (request: Request) => Promise<void>) =>
  (request: Request) =>
    run(request).then(() => null);
