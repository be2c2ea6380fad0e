import { parse } from 'lossless-json';

/** Like `JSON.parse`, a repeated key included, but every number becomes a LosslessNumber that keeps its digits. */
export const parseExactJson = (text: string): unknown =>
  parse(text, null, { onDuplicateKey: ({ newValue }) => newValue });
