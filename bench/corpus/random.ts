const SYLLABLES = 'ka lo mi ren tas vo bel dur ni po sha tek ul wen zor fi ga hu jin qua'.split(' ');
const VOCABULARY = 20_000;

type Choices<Item> = readonly Item[];

/** Seeded numbers (Mulberry32), and text in a made-up language that compresses about as well as English. */
export class Random {
  /** The most frequent first. */
  readonly words: string[];
  #state: number;

  constructor(seed = 1) {
    this.#state = seed;
    const word = () => Array.from({ length: 2 + this.below(3) }, () => this.pick(SYLLABLES)).join('');
    this.words = Array.from({ length: VOCABULARY }, word);
  }

  /** From 0 up to, but not including, 1. */
  next(): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 15), 1 | this.#state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  below = (limit: number) => Math.floor(this.next() * limit);

  pick = <Item>(choices: Choices<Item>) => choices[this.below(choices.length)] as Item;

  /** Favours the first choices, the more the higher the power. */
  skewed = <Item>(choices: Choices<Item>, power = 2.2) =>
    choices[Math.floor(this.next() ** power * choices.length)] as Item;

  logNormal(median: number, spread: number): number {
    const normal = Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
    return median * Math.exp(spread * normal);
  }

  hex = (length: number) => Array.from({ length }, () => this.below(16).toString(16)).join('');

  prose(length: number): string {
    let text = '';
    while (text.length < length) text += this.skewed(this.words) + (this.below(12) ? ' ' : '\n');
    return text;
  }
}
