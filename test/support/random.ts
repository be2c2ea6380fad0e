import { createHash } from 'node:crypto';

/** The same seed gives the same numbers. */
export function seededRandom(seed) {
  let draws = 0;
  const next = () => createHash('sha256').update(`${seed}:${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(next() * limit);
  const normal = () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next());
  return {
    below,
    pick: (choices) => choices[below(choices.length)],
    chance: (share) => next() < share,
    /** Whole numbers with a long tail, as durations and sizes have. */
    logNormal: (median, spread = 1) => Math.round(median * Math.exp(spread * normal())),
  };
}
