import { setTimeout as delay } from 'node:timers/promises';
import type { QueryContext } from '../store/query-context.ts';
import type { Workspace } from './workspace.ts';
import type { Workspaces } from './workspaces.ts';

type Call<Request, Result> = (request: Request, signal?: AbortSignal) => Promise<Result>;

/** A click's requests arrive within this time, in any order. */
const SAME_CLICK_MS = 10;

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

/** Lets the rows of a list overtake the counts and charts that the same click asks for. */
export class RightOfWay {
  readonly #running = new Set<Promise<unknown>>();

  first<Request, Result>(call: Call<Request, Result>): Call<Request, Result> {
    return (request, signal) => {
      const running = call(request, signal);
      this.#running.add(running);
      return running.finally(() => this.#running.delete(running));
    };
  }

  after<Request, Result>(call: Call<Request, Result>): Call<Request, Result> {
    return async (request, signal) => {
      await delay(SAME_CLICK_MS);
      await Promise.allSettled(this.#running);
      return call(request, signal);
    };
  }
}

/** Makes a service call that has no result. */
export const command =
  <Request>(run: (request: Request) => Promise<void>) =>
  (request: Request) =>
    run(request).then(() => null);
