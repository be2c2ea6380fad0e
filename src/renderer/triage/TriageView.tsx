import type { ItemKind } from '@shared/contract/triage.ts';
import type { FieldKey } from '@shared/filter/terms.ts';
import { useState } from 'react';
import { Group, Panel, useDefaultLayout } from 'react-resizable-panels';
import { FieldFacets } from '../facets/FieldFacets.tsx';
import { FacetedLayout, PanelSeparator, REMEMBERED } from '../records/FacetedLayout.tsx';
import { useLiveRounds } from '../service/use-live-rounds.ts';
import { setPreferences, useSetting } from '../state/service-state.ts';
import { Button } from '../widgets/Button.tsx';
import { Checkbox } from '../widgets/Checkbox.tsx';
import { Section } from '../widgets/Section.tsx';
import { EmptyInbox } from './EmptyInbox.tsx';
import { RECORD_KINDS } from './inbox-state.ts';
import { InboxList } from './InboxList.tsx';
import { ItemPanel } from './ItemPanel.tsx';
import { RulesDialog } from './RulesDialog.tsx';
import { tabTerm } from './tabs.ts';
import { useInboxKeys } from './triage-keys.ts';
import { useInbox } from './use-inbox.ts';

const FACETS: Record<ItemKind, FieldKey[]> = {
  feedback: ['severity', 'type', 'server', 'tool'],
  error: ['outcome', 'server', 'tool'],
};

function Options({ kind }: { kind: ItemKind }) {
  const [showsRules, setShowsRules] = useState(false);
  return (
    <Section title="Options">
      <Checkbox
        label="Notify me"
        note="Of regressions and high-severity feedback"
        checked={useSetting('notifies')}
        onChange={(notifies) => setPreferences({ notifies })}
      />
      {kind === 'error' && <Button onClick={() => setShowsRules(true)}>Soft-error rules…</Button>}
      {showsRules && <RulesDialog onClose={() => setShowsRules(false)} />}
    </Section>
  );
}

function TriageView({ kind }: { kind: ItemKind }) {
  const inbox = useInbox(kind);
  const { current, scope, tab } = inbox;
  const layout = useDefaultLayout({ id: 'triage', ...REMEMBERED });
  useLiveRounds('listItems', 'countItems');
  useInboxKeys(inbox);

  const facets = (
    <>
      <FieldFacets kind={RECORD_KINDS[kind]} keys={FACETS[kind]} within={tabTerm(tab)} />
      <Options kind={kind} />
    </>
  );
  return (
    <FacetedLayout facets={facets}>
      <Group defaultLayout={layout.defaultLayout} onLayoutChanged={layout.onLayoutChanged}>
        <Panel id="items" defaultSize={372} minSize={300} groupResizeBehavior="preserve-pixel-size">
          <InboxList inbox={inbox} />
        </Panel>
        <PanelSeparator label="Width of the list" />
        <Panel id="item" minSize={364}>
          {current ? (
            <ItemPanel key={current.id} inbox={inbox} item={current} scope={scope} />
          ) : (
            <EmptyInbox inbox={inbox} />
          )}
        </Panel>
      </Group>
    </FacetedLayout>
  );
}

export const FeedbackView = () => <TriageView kind="feedback" />;
export const ErrorsView = () => <TriageView kind="error" />;
