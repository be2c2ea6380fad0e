// JSON with every number kept as it was written. lossless-json is many times slower than the built-in
// functions, so it only gets the rare text that needs it.
import { LosslessNumber, parse, stringify } from 'lossless-json';

/** Numbers that JavaScript might write differently: `9007199254740993`, `1.0`, `1e3`, `-0`. */
const FRAGILE_NUMBER = /[:,[]\s*(?:-0|-?\d{16}|-?\d+[.eE])/;

export function parseJson(text: string): unknown {
  if (!FRAGILE_NUMBER.test(text)) return JSON.parse(text);
  return parse(text, null, {
    parseNumber: (digits) =>
      String(Number(digits)) === digits ? Number(digits) : new LosslessNumber(digits),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

export function toJson(value: unknown): string {
  const text = JSON.stringify(value);
  // The built-in function writes an exact number as an object with the key `isLosslessNumber`.
  return text.includes('LosslessNumber"') ? (stringify(value) ?? text) : text;
}
