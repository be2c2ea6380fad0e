import { isDeepStrictEqual } from 'node:util';

const INTERVAL_MS = 50;

/** Passes a value on when it has changed: at once after a quiet spell, and otherwise at most 20 times a second. */
export class Announcer<Value> {
  readonly #read: () => Value | undefined;
  readonly #announce: (value: Value) => void;
  #last: Value | undefined;
  #lastAt = -Infinity;
  #isDue = false;

  constructor(read: () => Value | undefined, announce: (value: Value) => void) {
    this.#read = read;
    this.#announce = announce;
  }

  mayHaveChanged() {
    if (this.#isDue) return;
    this.#isDue = true;
    setTimeout(() => this.#check(), Math.max(0, this.#lastAt + INTERVAL_MS - performance.now()));
  }

  #check() {
    this.#isDue = false;
    this.#lastAt = performance.now();
    const value = this.#read();
    if (value === undefined || isDeepStrictEqual(value, this.#last)) return;
    this.#last = value;
    this.#announce(value);
  }
}
