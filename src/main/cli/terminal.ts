/** Control characters, which a terminal would obey, and the marks that reorder or break a line. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** One line of plain text, whatever the log held. */
export const plainLine = (text: string) => text.replace(UNSAFE, escape);

/** Keeps line ends and tabs. In JSON the escapes read back as the same text. */
export const plainText = (text: string) =>
  text.replace(UNSAFE, (character, at: number) =>
    character === '\n' || character === '\t' || text.startsWith('\r\n', at) ? character : escape(character),
  );

/** Resolves when the output has taken it, so that a slow pipe slows us down. */
export function print(output: string | Buffer): Promise<void> {
  const safe = process.stdout.isTTY ? plainText(output.toString()) : output;
  return new Promise((resolve, reject) =>
    process.stdout.write(safe, (error) => (error ? reject(error) : resolve())),
  );
}

export const printJson = (value: unknown) => print(`${plainText(JSON.stringify(value, null, 2))}\n`);

const CLEAR_LINE = '\r\x1b[K';
let isProgressShown = false;

/** Shown on a terminal only. Null clears it. */
export function showProgress(text: string | null) {
  if (!process.stderr.isTTY || (text === null && !isProgressShown)) return;
  process.stderr.write(CLEAR_LINE + (text ?? ''));
  isProgressShown = text !== null;
}

export function warn(message: string) {
  showProgress(null);
  process.stderr.write(`tooltrail: ${plainText(message)}\n`);
}
