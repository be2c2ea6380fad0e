import { claudeCode } from './claude-code.ts';
import { claudeDesktop, claudeDesktopCombined } from './claude-desktop.ts';
import { codex } from './codex.ts';
import { LineProblem } from './entry.ts';
import type { Format } from './format.ts';
import { parseJsonLine } from './json-line.ts';
import { mcpcat } from './mcpcat.ts';
import { version1 } from './version-1.ts';

const FORMATS = [version1, mcpcat, claudeCode, codex, claudeDesktop, claudeDesktopCombined];

/** No format needs more of a line's text than its start. */
const SAMPLE_BYTES = 512;

/** Until a file is recognised it is read as version 1, which says best what is wrong with a line. */
export const formatNamed = (name: string | undefined): Format =>
  FORMATS.find((format) => format.name === name) ?? version1;

export function recognise(bytes: Buffer): Format | undefined {
  const parsed = parseJsonLine(bytes);
  const json = parsed === undefined || parsed instanceof LineProblem ? {} : parsed.value;
  const sample = { text: bytes.toString('utf8', 0, SAMPLE_BYTES), json };
  return FORMATS.find((format) => format.recognises(sample));
}
