import type { CallLog } from './call-log.ts';
import type { LineProblem } from './entry.ts';
import type { JsonObject } from './json-line.ts';

/** A line of a file whose format is still in question. */
export interface Sample {
  text: string;
  /** Empty unless the line is a JSON object. */
  json: JsonObject;
}

/** One kind of log. It keeps no state of its own: what must outlast a line goes into the `CallLog`. */
export interface Format {
  /** Stored in the index, and the `origin` of converted records. */
  name: string;
  /** Whether the line could hardly come from any other kind of file. */
  recognises(sample: Sample): boolean;
  /** Most lines are about other things than tool calls, and are neither records nor problems. */
  isSelective?: boolean;
  /** Why files of this kind yield no records. */
  refusal?: string;
  /** Tells the log what the line says about calls, or returns why it cannot. */
  read(bytes: Buffer, log: CallLog): LineProblem | undefined;
}
