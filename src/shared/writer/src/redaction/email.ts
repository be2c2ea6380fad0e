import { REDACTED } from './marker.ts';
import { AFTER_ESCAPE } from './shape.ts';

const LETTERS = String.raw`A-Za-z\u00c0-\u024f`;
const MAILBOX = String.raw`${LETTERS}\d_.+-`;
const MAILBOX_START = String.raw`(?<![\\${MAILBOX}])|${AFTER_ESCAPE}|(?<=\\)(?![nrt]|u[\dA-Fa-f]{4})`;
const DOMAIN = String.raw`(?:[${LETTERS}\d-]{1,63}\.){1,8}[A-Za-z]{2,24}`;

/** It starts at the `@` and looks back, since trying every word as a mailbox would cost more than all other rules. */
const ADDRESS = new RegExp(`@(?<=(?:${MAILBOX_START})([${MAILBOX}]+)@)${DOMAIN}`, 'g');

/** Git remotes, package versions and images for dense screens. */
const ONLY_LOOKS_LIKE_MAIL = /^git@|@v?\d+\.\d+\.|@\dx\./;

export function withoutEmail(text: string): string {
  let redacted = '';
  let copiedUpTo = 0;
  for (let match = ADDRESS.exec(text); match; match = ADDRESS.exec(text)) {
    const [domain, mailbox = ''] = match;
    if (ONLY_LOOKS_LIKE_MAIL.test(mailbox + domain)) continue;
    redacted += text.slice(copiedUpTo, match.index - mailbox.length) + REDACTED;
    copiedUpTo = ADDRESS.lastIndex;
  }
  return redacted + text.slice(copiedUpTo);
}
