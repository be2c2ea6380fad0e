import { setTimeout as delay } from 'node:timers/promises';

type Call<Request, Result> = (request: Request, signal?: AbortSignal) => Promise<Result>;

/** A click's requests arrive within this time, in any order. */
const SAME_CLICK_MS = 10;
/** A query takes every core, and the page needs one to paint the rows. */
const PAINT_MS = 50;

/** Lets the rows of a list overtake the counts and charts that the same click asks for. */
export class RightOfWay {
  readonly #running = new Set<Promise<unknown>>();

  first<Request, Result>(call: Call<Request, Result>): Call<Request, Result> {
    return (request, signal) => {
      const running = call(request, signal);
      const painted = Promise.allSettled([running]).then(() => delay(PAINT_MS));
      this.#running.add(painted);
      void painted.then(() => this.#running.delete(painted));
      return running;
    };
  }

  after<Request, Result>(call: Call<Request, Result>): Call<Request, Result> {
    return async (request, signal) => {
      await delay(SAME_CLICK_MS);
      await Promise.all(this.#running);
      return call(request, signal);
    };
  }
}
