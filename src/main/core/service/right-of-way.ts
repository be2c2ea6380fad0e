import { setTimeout as delay } from 'node:timers/promises';

type Call<Request, Result> = (request: Request, signal?: AbortSignal) => Promise<Result>;

/** A click's requests arrive within this time, in any order. */
const SAME_CLICK_MS = 10;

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
