// In Markdown, only code spans and fenced blocks keep text from becoming markup, links or mentions.

function backticksBeyond(text: string, atLeast: number): string {
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return '`'.repeat(Math.max(atLeast, longest + 1));
}

/** Stays on one line, since a line end could start a new block. */
export function codeSpan(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim() || ' ';
  const delimiter = backticksBeyond(line, 1);
  const padding = line.includes('`') ? ' ' : '';
  return delimiter + padding + line + padding + delimiter;
}

/** Must start a line, outside any list or quote. */
export function codeBlock(text: string, language = 'text'): string {
  const fence = backticksBeyond(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}
