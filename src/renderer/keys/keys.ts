// Keys are written as Electron writes accelerators, so that the menu and the page share one table.
const isMac = navigator.userAgent.includes('Macintosh');

const EVENT_KEYS: Record<string, string> = {
  Up: 'ArrowUp',
  Down: 'ArrowDown',
  Left: 'ArrowLeft',
  Right: 'ArrowRight',
};

const SIGNS: Record<string, string> = {
  Up: '↑',
  Down: '↓',
  Left: '←',
  Right: '→',
  Escape: 'Esc',
  ...(isMac ? { CmdOrCtrl: '⌘', Shift: '⇧', Alt: '⌥' } : { CmdOrCtrl: 'Ctrl' }),
};

export const hasPrimaryModifier = (event: { metaKey: boolean; ctrlKey: boolean }) =>
  isMac ? event.metaKey : event.ctrlKey;

/** On a Cyrillic or Greek layout, and for the digits of a French one, a shortcut goes by the place of its key. */
function latinKeyOf({ key, code }: KeyboardEvent): string {
  const [, kind, character] = /^(Key|Digit)(.)$/.exec(code) ?? [];
  return character && (kind === 'Digit' || /^\P{ASCII}$/u.test(key)) ? character : key;
}

export function matchesKeys(event: KeyboardEvent, keys: string): boolean {
  // A bare character counts however the layout produces it, be it with Shift or AltGr.
  if (keys.length === 1) return event.key === keys && !event.metaKey && event.ctrlKey === event.altKey;
  const parts = keys.split('+');
  const key = parts.at(-1) ?? '';
  return (
    latinKeyOf(event).toLowerCase() === (EVENT_KEYS[key] ?? key).toLowerCase() &&
    hasPrimaryModifier(event) === parts.includes('CmdOrCtrl') &&
    event.shiftKey === parts.includes('Shift') &&
    event.altKey === parts.includes('Alt')
  );
}

export const describeKeys = (keys: string) =>
  keys
    .split('+')
    .map((part) => SIGNS[part] ?? part)
    .join(isMac ? '' : '+');
