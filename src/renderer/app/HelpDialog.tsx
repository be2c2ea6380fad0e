import { COMMANDS } from '@shared/contract/commands.ts';
import { KEY_NOTES } from '@shared/filter/complete.ts';
import { LIST_KEYS } from '../grid/list-keys.ts';
import { describeKeys } from '../keys/keys.ts';
import { useNavigation } from '../state/navigation.ts';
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
  const isTriage = useNavigation(({ view }) => view === 'feedback' || view === 'errors');
  return (
    <Dialog title="Keyboard shortcuts" width={1040} onClose={closeOverlay}>
      <div className={styles.columns}>
        {isTriage ? (
          <KeyList title="Triage" entries={TRIAGE_KEYS} />
        ) : (
          <KeyList title="List" entries={[...Object.values(LIST_KEYS), ...ELEMENT_KEYS]} />
        )}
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
