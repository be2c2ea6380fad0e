// By hand and straight into bytes, because this is the hottest loop of indexing: building rows as strings takes
// as long as parsing the logs. The dialect is ours: text is always quoted, and an empty cell is NULL.
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { causeOf } from '../tail/causes.ts';

const BUFFER_BYTES = 2 ** 19;
const MAX_BYTES_PER_CHARACTER = 3;
/** Up to this length, copying characters one by one beats the call into Node's encoder. */
const SHORT_TEXT = 40;
/** Holds any number or short text with the marks around it. */
const SHORT_CELL_BYTES = 64;

const [LINE_FEED, SPACE, QUOTE, COMMA, ZERO, TILDE] = [0x0a, 0x20, 0x22, 0x2c, 0x30, 0x7e];

/** The file could not be written, which is the cache folder's fault and not a log's. */
export class CsvWriteError extends Error {}

/** A file that is created with its first bytes. */
export class CsvFile {
  readonly #path: string;
  readonly #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  #filled = 0;
  #written = 0;
  #fd: number | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  get bytes() {
    return this.#written + this.#filled;
  }

  /** `prepare` is spared short text of printable ASCII, which it must leave as it is. */
  addCell(value: string | number | null, prepare?: (text: string) => string) {
    if (this.#filled + SHORT_CELL_BYTES > BUFFER_BYTES) this.flush();
    if (typeof value === 'number') this.#addNumber(value);
    else if (value !== null && !this.#addPlainText(value)) this.#addText(prepare ? prepare(value) : value);
    this.#buffer[this.#filled++] = COMMA;
  }

  /** Follows a cell, whose comma it replaces. */
  endRow() {
    this.#buffer[this.#filled - 1] = LINE_FEED;
  }

  flush() {
    if (this.#filled > 0) this.#write(this.#buffer.subarray(0, this.#filled));
    this.#filled = 0;
  }

  close() {
    if (this.#fd !== undefined) closeSync(this.#fd);
  }

  #addNumber(value: number) {
    if (!Number.isSafeInteger(value) || value < 0) {
      this.#filled += this.#buffer.write(String(value), this.#filled, 'latin1');
      return;
    }
    let end = this.#filled + 1;
    for (let limit = 10; limit <= value; limit *= 10) end++;
    for (let at = end - 1, rest = value; at >= this.#filled; at--) {
      const tens = Math.floor(rest / 10);
      this.#buffer[at] = ZERO + (rest - tens * 10);
      rest = tens;
    }
    this.#filled = end;
  }

  /** Adds nothing and returns false, unless the text is short and needs neither encoding nor escaping. */
  #addPlainText(text: string): boolean {
    if (text.length > SHORT_TEXT) return false;
    const buffer = this.#buffer;
    let at = this.#filled;
    buffer[at++] = QUOTE;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code < SPACE || code > TILDE || code === QUOTE) return false;
      buffer[at++] = code;
    }
    buffer[at++] = QUOTE;
    this.#filled = at;
    return true;
  }

  #addText(text: string) {
    const escaped = text.includes('"') ? text.replaceAll('"', '""') : text;
    const maxBytes = escaped.length * MAX_BYTES_PER_CHARACTER + SHORT_CELL_BYTES;
    this.#buffer[this.#filled++] = QUOTE;
    if (this.#filled + maxBytes > BUFFER_BYTES) this.flush();
    if (maxBytes > BUFFER_BYTES) this.#write(Buffer.from(escaped));
    else this.#filled += this.#buffer.write(escaped, this.#filled);
    this.#buffer[this.#filled++] = QUOTE;
  }

  #write(bytes: Buffer) {
    try {
      if (this.#fd === undefined) {
        mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
        this.#fd = openSync(this.#path, 'w', 0o600);
      }
      writeFileSync(this.#fd, bytes);
    } catch (error) {
      throw new CsvWriteError(causeOf(error));
    }
    this.#written += bytes.length;
  }
}
