import { setTimeout as delay } from 'node:timers/promises';

type Call<Request, Result> = (request: Request, signal?: AbortSignal) => Promise<Result>;

/** What a view shows, in the order in which its user looks for it. */
const RANKS = ['rows', 'count', 'extras'] as const;
type Rank = (typeof RANKS)[number];

/** A click's requests arrive within this time, in any order. */
const SAME_CLICK_MS = 10;
/** A query takes every core, and the page needs one to paint the rows. */
const PAINT_MS = 50;

/** Lets the rows of a list overtake the counts and charts that the same click asks for. */
export class RightOfWay {
  readonly #running = new Map<Promise<unknown>, Rank>();

  for<Request, Result>(rank: Rank, call: Call<Request, Result>): Call<Request, Result> {
    return (request, signal) => {
      const answer = this.#turnOf(rank).then(() => call(request, signal));
      const shown = Promise.allSettled([answer]).then(() => (rank === 'rows' ? delay(PAINT_MS) : undefined));
      this.#running.set(shown, rank);
      void shown.then(() => this.#running.delete(shown));
      return answer;
    };
  }

  async #turnOf(rank: Rank) {
    if (rank === 'rows') return;
    await delay(SAME_CLICK_MS);
    const ahead = [...this.#running].filter(([, other]) => RANKS.indexOf(other) < RANKS.indexOf(rank));
    await Promise.all(ahead.map(([shown]) => shown));
  }
}
