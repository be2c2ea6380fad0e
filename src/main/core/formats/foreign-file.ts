/** How much of a file's start and end `explainForeignFile` needs. */
export const SAMPLE_BYTES = 256;

/**
 * Says why a file cannot be JSON Lines at all, so that it is one problem and not one for each line.
 * Both samples are Latin-1, in which one character is one byte.
 */
export function explainForeignFile(head: string, tail: string): string | undefined {
  if (/^(\xff\xfe|\xfe\xff|\0?[{[]\0)/.test(head)) {
    return 'The file is UTF-16 or UTF-32. Save it as UTF-8.';
  }
  if (head.startsWith('\x1f\x8b') || head.startsWith('PK\x03\x04')) {
    return 'The file is compressed. Unpack it first.';
  }
  if (/^(\xef\xbb\xbf)?\s*\[\s*\{/.test(head) && /\]\s*$/.test(tail)) {
    return 'The file is one JSON array. JSON Lines has one record on each line, with no brackets or commas between.';
  }
  return undefined;
}
