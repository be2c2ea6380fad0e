import type { ExportRequest } from '@shared/contract/queries.ts';
import { useState } from 'react';
import { countOf, formatCount } from '../format/numbers.ts';
import { KIND_NOUNS } from '../format/words.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { useSelection } from '../state/lists.ts';
import { useScope } from '../state/live.ts';
import { useViewKind } from '../state/navigation.ts';
import { notify } from '../state/notices.ts';
import { closeOverlay } from '../state/overlay.ts';
import { countSelected, toExportSelection } from '../state/selection.ts';
import { setPreferences, useSetting } from '../state/service-state.ts';
import { Button } from '../widgets/Button.tsx';
import { Callout } from '../widgets/Callout.tsx';
import { Checkbox } from '../widgets/Checkbox.tsx';
import { Choice } from '../widgets/Choice.tsx';
import { Dialog } from '../widgets/Dialog.tsx';
import { ProgressBar } from '../widgets/ProgressBar.tsx';
import { Section } from '../widgets/Section.tsx';
import { useExport } from './use-export.ts';

const FORMATS = [
  { value: 'jsonl', label: 'JSON Lines', note: 'One record a line. Tooltrail can open it again.' },
  { value: 'csv', label: 'CSV', note: 'A table that is safe to open in a spreadsheet.' },
] as const;

/** What the window showed when the dialog opened. Records that arrive later stay out. */
function usePinnedView() {
  const kind = useViewKind();
  return useState({ noun: KIND_NOUNS[kind], scope: useScope(kind), selection: useSelection(kind) })[0];
}

export function ExportDialog() {
  const { noun, scope, selection } = usePinnedView();
  const selected = selection ? countSelected(selection) : 0;
  const matched = useServiceQuery('countRecords', { scope }).result?.matched;
  // One selected row is merely the one that is being read.
  const [rows, setRows] = useState<'all' | 'selected'>(selected > 1 ? 'selected' : 'all');
  const [format, setFormat] = useState<ExportRequest['format']>('jsonl');
  // Kept here as well, so that an export obeys a tick at once, and even if it could not be saved.
  const [redact, setRedact] = useState(useSetting('redactExports'));
  const [omitResponses, setOmitResponses] = useState(useSetting('omitExportedResponses'));

  const request: ExportRequest =
    rows === 'selected' && selection
      ? {
          format,
          redact,
          omitResponses,
          scope: selection.listing.scope,
          selection: toExportSelection(selection),
        }
      : { format, redact, omitResponses, scope };
  const { step, chooseTarget, writeTo } = useExport(request, (count, path) => {
    notify(`Exported ${countOf(count, noun)} to ${path}`);
    closeOverlay();
  });
  const isBusy = step.name === 'choosing' || step.name === 'writing';

  const footer = (
    <>
      <Button onClick={closeOverlay}>Cancel</Button>
      {step.name === 'warning' && <Button onClick={() => writeTo(step.target)}>Export anyway</Button>}
      <Button look="primary" autoFocus disabled={isBusy || matched === 0} onClick={chooseTarget}>
        {step.name === 'warning' ? 'Choose another place…' : 'Export…'}
      </Button>
    </>
  );

  const all = matched === undefined ? `${noun}s` : countOf(matched, noun);
  return (
    <Dialog title="Export" width={460} isBusy={isBusy} onClose={closeOverlay} footer={footer}>
      <Choice
        title="Rows"
        value={rows}
        onChange={setRows}
        disabled={step.name !== 'options'}
        options={[
          { value: 'all', label: `The whole list: ${all}`, note: scope.filter },
          { value: 'selected', label: `The selection: ${countOf(selected, noun)}`, disabled: selected === 0 },
        ]}
      />
      <Choice
        title="Format"
        value={format}
        onChange={setFormat}
        disabled={step.name !== 'options'}
        options={FORMATS}
      />
      <Section title="Privacy">
        <Checkbox
          label="Redact secrets and personal data"
          note="Patterns cannot catch everything. Read the file before you share it."
          checked={redact}
          disabled={step.name !== 'options'}
          onChange={(redactExports) => {
            setRedact(redactExports);
            setPreferences({ redactExports });
          }}
        />
        <Checkbox
          label="Leave out responses"
          note="Their sizes and error messages stay."
          checked={omitResponses}
          disabled={step.name !== 'options'}
          onChange={(omitExportedResponses) => {
            setOmitResponses(omitExportedResponses);
            setPreferences({ omitExportedResponses });
          }}
        />
      </Section>
      {step.name === 'options' && step.failure !== undefined && (
        <Callout tone="failure">{step.failure}</Callout>
      )}
      {step.name === 'warning' && (
        <Callout tone="warning">
          This file would lie inside {step.target.watchedBy}, which Tooltrail watches. Its records would then
          be shown twice.
        </Callout>
      )}
      {step.name === 'writing' && (
        <div>
          {step.total === 0
            ? 'Preparing…'
            : `${formatCount(step.done)} of ${countOf(step.total, noun)} written`}
          <ProgressBar label="Export" done={step.done} total={step.total} />
        </div>
      )}
    </Dialog>
  );
}
