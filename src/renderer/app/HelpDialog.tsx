import { COMMANDS } from '@shared/contract/commands.ts';
import { KEY_NOTES } from '@shared/filter/complete.ts';
import { FIGURE_KEYS } from '../figures/FigureGrid.tsx';
import { LIST_KEYS } from '../grid/list-keys.ts';
import { describeKeys } from '../keys/keys.ts';
import { useNavigation, type View } from '../state/navigation.ts';
import { closeOverlay } from '../state/overlay.ts';
import { TRIAGE_KEYS } from '../triage/triage-keys.ts';
import { Dialog } from '../widgets/Dialog.tsx';
import { Section } from '../widgets/Section.tsx';
import styles from './HelpDialog.module.css';

interface Entry {
  label: string;
  keys: readonly string[];
}

/** Keys that the focused element handles by itself. */
const ELEMENT_KEYS: Entry[] = [
  { label: 'Include or exclude a value', keys: ['Shift+F10'] },
  { label: 'Resize the focused column', keys: ['Shift+Left', 'Shift+Right'] },
];

const VIEW_KEYS: Record<View, Entry[]> = {
  calls: [...Object.values(LIST_KEYS), ...ELEMENT_KEYS],
  feedback: TRIAGE_KEYS,
  errors: TRIAGE_KEYS,
  tools: [...Object.values(FIGURE_KEYS), LIST_KEYS.clear],
  sessions: [...Object.values(FIGURE_KEYS), LIST_KEYS.showNew, LIST_KEYS.clear],
};

const FILTER_TERMS = Object.entries({
  '"two words"': 'Text anywhere in a record',
  '-term': 'Not',
  'a,b*': 'Either value; * is a wildcard',
  ...KEY_NOTES,
});

function KeyList({ title, entries }: { title: string; entries: Entry[] }) {
  return (
    <Section title={title}>
      <dl className={styles.keys}>
        {entries.map(({ label, keys }) => (
          <div key={label}>
            <dt>{label.replace('…', '')}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{describeKeys(key)}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}

export function HelpDialog() {
  const view = useNavigation((navigation) => navigation.view);
  return (
    <Dialog title="Keyboard shortcuts" width={1040} onClose={closeOverlay}>
      <div className={styles.columns}>
        <KeyList title="This view" entries={VIEW_KEYS[view]} />
        <KeyList title="Anywhere" entries={Object.values(COMMANDS)} />
        <Section title="Filter terms">
          <dl className={styles.terms}>
            {FILTER_TERMS.map(([term, note]) => (
              <div key={term}>
                <dt>
                  <code>{term}</code>
                </dt>
                <dd>{note}</dd>
              </div>
            ))}
          </dl>
        </Section>
      </div>
    </Dialog>
  );
}
