import type { SoftErrorRule } from '@shared/contract/triage.ts';
import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import { Aside } from '../details/parts.tsx';
import { countOf } from '../format/numbers.ts';
import { call } from '../service/client.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { attempt } from '../state/notices.ts';
import { useSetting } from '../state/service-state.ts';
import { Button } from '../widgets/Button.tsx';
import { Callout } from '../widgets/Callout.tsx';
import { Dialog } from '../widgets/Dialog.tsx';
import { Section } from '../widgets/Section.tsx';
import { TextField } from '../widgets/TextField.tsx';
import styles from './RulesDialog.module.css';

const FIELDS = [
  ['pattern', 'Pattern', '^(sorry|failed)'],
  ['server', 'Server', 'Any'],
  ['tool', 'Tool', 'Any'],
] as const;

const BLANK = { pattern: '', server: '', tool: '' };

function SavedRules() {
  const rules = useSetting('softErrorRules');
  return (
    <Section title="Your rules">
      {rules.length === 0 && <Aside>None yet.</Aside>}
      {rules.map((rule) => (
        <div key={JSON.stringify(rule)} className={styles.rule}>
          <code>{rule.pattern}</code>
          <Aside>
            {rule.server ?? 'any server'} · {rule.tool ?? 'any tool'}
          </Aside>
          <Button
            look="icon"
            title={`Delete the rule ${rule.pattern}`}
            onClick={() => attempt(call('deleteRule', rule))}
          >
            <Trash2 />
          </Button>
        </div>
      ))}
    </Section>
  );
}

export function RulesDialog({ onClose }: { onClose: () => void }) {
  const [texts, setTexts] = useState(BLANK);
  const rule: SoftErrorRule = {
    pattern: texts.pattern,
    server: texts.server.trim() || null,
    tool: texts.tool.trim() || null,
  };
  const isBlank = rule.pattern === '';
  const { result: preview, error, isStale } = useServiceQuery('previewRule', rule, { enabled: !isBlank });
  const isPreviewed = !isBlank && preview !== undefined && !isStale;

  const footer = (
    <>
      <Button onClick={onClose}>Done</Button>
      <Button
        look="primary"
        disabled={!isPreviewed}
        onClick={() => attempt(call('saveRule', rule).then(() => setTexts(BLANK)))}
      >
        Save rule
      </Button>
    </>
  );
  return (
    <Dialog title="Soft-error rules" width={720} onClose={onClose} footer={footer}>
      <Aside>
        Some servers answer a failure as if all was fine. A call counts as a soft error when its response
        starts with <code>[ERROR]</code>, is an envelope that says so, or matches one of your patterns:
        regular expressions, sought anywhere in the response, in any letter case.
      </Aside>
      <SavedRules />
      <Section title="New rule">
        <div className={styles.fields}>
          {FIELDS.map(([name, label, placeholder]) => (
            <label key={name}>
              {label}
              <TextField
                autoFocus={name === 'pattern'}
                spellCheck={false}
                placeholder={placeholder}
                value={texts[name]}
                onChange={({ target }) => setTexts({ ...texts, [name]: target.value })}
              />
            </label>
          ))}
        </div>
        <div className={styles.preview} role="status">
          {error && <Callout tone="failure">{error.message}</Callout>}
          {!isBlank &&
            !error &&
            (isPreviewed ? `It matches ${countOf(preview.count, 'call')}.` : 'Searching…')}
          {isPreviewed &&
            preview.examples.map(({ id, server, tool, excerpt }) => (
              <div key={id} className={styles.example}>
                <span>
                  {server} · {tool}
                </span>
                <code>{excerpt}</code>
              </div>
            ))}
        </div>
      </Section>
    </Dialog>
  );
}
