import type { HistoryEntry, ItemKind } from '@shared/contract/triage.ts';
import { useRef, useState, type KeyboardEvent } from 'react';
import { MinuteLabel } from '../figures/MinuteLabel.tsx';
import { moveFocus } from '../keys/focus.ts';
import { useKeys } from '../keys/use-keys.ts';
import { call } from '../service/client.ts';
import { attempt } from '../state/notices.ts';
import { Button } from '../widgets/Button.tsx';
import { Section } from '../widgets/Section.tsx';
import { STATUS_VERBS } from './decisions.ts';
import { showItem } from './inbox-state.ts';
import styles from './ItemPanel.module.css';
import { isInReach, NOTE_KEYS } from './triage-keys.ts';
import { undo } from './undo.ts';

/** Unsaved notes by item, so that moving on loses none. */
const drafts = new Map<string, string>();

function NoteField({ id }: { id: string }) {
  const field = useRef<HTMLTextAreaElement>(null);
  const [note, setNote] = useState(drafts.get(id) ?? '');
  function goOnWriting() {
    field.current?.focus();
    field.current?.setSelectionRange(note.length, note.length);
  }
  useKeys(NOTE_KEYS, { note: goOnWriting }, isInReach);

  function change(text: string) {
    drafts.set(id, text);
    setNote(text);
  }
  function onKeyDown(event: KeyboardEvent) {
    const saves = event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing;
    if (!saves && event.key !== 'Escape') return;
    event.preventDefault();
    moveFocus('list');
    if (saves && note.trim() !== '') attempt(call('decide', { ids: [id], note }).then(() => change('')));
  }

  return (
    <textarea
      ref={field}
      className={styles.note}
      aria-label="Note"
      placeholder="Add a note (n). Enter saves it, Shift+Enter starts a new line."
      value={note}
      onChange={({ target }) => change(target.value)}
      onKeyDown={onKeyDown}
    />
  );
}

function describe({ status, versions }: HistoryEntry): string {
  if (status !== 'resolved') return status === null ? 'Note' : STATUS_VERBS[status];
  return versions
    ? `Resolved for versions other than ${versions.map((version) => version ?? 'none').join(', ')}`
    : 'Resolved as of then';
}

function Entry({ entry, kind }: { entry: HistoryEntry; kind: ItemKind }) {
  const { action, time, note, duplicateOf, isUndone } = entry;
  const Text = isUndone ? 's' : 'span';
  return (
    <li>
      <span className={styles.muted}>
        <MinuteLabel time={time} /> ·{' '}
      </span>
      <Text>{describe(entry)}</Text>{' '}
      {duplicateOf !== null && (
        <Button look="link" onClick={() => showItem({ kind, id: duplicateOf })}>
          into {duplicateOf}
        </Button>
      )}
      <span className={styles.muted}> · {isUndone && 'undone'}</span>
      {!isUndone && (
        <Button look="link" onClick={() => attempt(undo(action))}>
          Undo
        </Button>
      )}
      {note !== null && (
        <p className={styles.box}>
          <Text>{note}</Text>
        </p>
      )}
    </li>
  );
}

export function History({ id, kind, entries }: { id: string; kind: ItemKind; entries: HistoryEntry[] }) {
  return (
    <Section title="Notes and history" aside={<code>{id}</code>}>
      {entries.length > 0 && (
        <ul className={styles.lines}>
          {entries.map((entry) => (
            <Entry key={entry.action} entry={entry} kind={kind} />
          ))}
        </ul>
      )}
      <NoteField id={id} />
    </Section>
  );
}
