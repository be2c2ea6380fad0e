import type { IdentifyRequest, Identity, ObservabilityOptions } from '../options.ts';
import { asName, asObject } from '../protocol/messages.ts';
import type { WarningCode } from './warnings.ts';

type Warn = (code: WarningCode, cause?: unknown) => void;

/** The longest that a finished answer is held back for `identify`. */
const MAX_WAIT_MS = 100;

const asId = (value: unknown) => asName(typeof value === 'number' ? String(value) : value);

/** One run of the `identify` option, alongside the call's handler. */
export class Identification {
  /** Empty until `identify` has answered. */
  identity: Identity = {};
  readonly #warn: Warn;
  #pending: Promise<void> | undefined;

  constructor(identify: NonNullable<ObservabilityOptions['identify']>, request: IdentifyRequest, warn: Warn) {
    this.#warn = warn;
    const accept = (answer: unknown) => {
      const { sessionId, userId } = asObject(answer);
      this.identity = { sessionId: asId(sessionId), userId: asId(userId) };
    };
    const reject = (error: unknown) => warn('TOOLTRAIL_IDENTIFY_FAILED', error);
    try {
      const answer = identify(request);
      if (typeof asObject(answer).then !== 'function') accept(answer);
      else {
        this.#pending = Promise.resolve(answer)
          .then(accept)
          .catch(reject)
          .finally(() => (this.#pending = undefined));
      }
    } catch (error) {
      reject(error);
    }
  }

  /** A short wait for the identity, or nothing when there is no need to wait. */
  wait(): Promise<void> | undefined {
    const pending = this.#pending;
    if (!pending) return undefined;
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.#warn('TOOLTRAIL_IDENTIFY_SLOW');
        resolve();
      }, MAX_WAIT_MS);
      void pending.then(() => {
        clearTimeout(timer);
        resolve();
      });
    });
  }
}
