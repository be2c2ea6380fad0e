// The toolkit answers a throw itself, so it has to tell the writer. The symbol is shared between builds.
import { lowLevelServerOf } from './sdk-server.ts';

const LOG_THROW = Symbol.for('@tooltrail/writer/log-throw');

/** Returns whether the throw will be in the log. */
type LogThrow = (requestId: unknown, error: unknown) => boolean;

export function acceptCaughtThrows(lowLevel: object, logThrow: LogThrow): void {
  Object.defineProperty(lowLevel, LOG_THROW, { value: logThrow });
}

export function logCaughtThrow(server: object, requestId: unknown, error: unknown): boolean {
  const logThrow = Reflect.get(lowLevelServerOf(server), LOG_THROW) as LogThrow | undefined;
  return logThrow?.(requestId, error) ?? false;
}
