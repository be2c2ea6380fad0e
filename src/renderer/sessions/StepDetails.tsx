import { CallDetails } from '../calls/CallDetails.tsx';
import type { DetailsProps } from '../details/DetailsPanel.tsx';
import { textField } from '../details/json.ts';
import { DetailsHeading, Facts, Prose } from '../details/parts.tsx';
import { inWords } from '../format/words.ts';
import { SeverityLabel } from '../records/cells.tsx';
import { goTo } from '../state/navigation.ts';
import { Button } from '../widgets/Button.tsx';
import { sessionFilter } from './open-session.ts';

const TEXTS = {
  description: 'Description',
  expectedBehavior: 'Expected',
  actualBehavior: 'Actual',
  additionalContext: 'Context',
};

function ReportDetails({ record, fields }: DetailsProps) {
  const { severity, feedbackType, session } = record;
  return (
    <>
      <DetailsHeading title={textField(fields, 'title') ?? 'Report'}>
        {severity !== null && <SeverityLabel severity={severity} />} {inWords(feedbackType ?? '')}
      </DetailsHeading>
      <Facts record={record} timeLabel="Reported" />
      {Object.entries(TEXTS).map(([field, title]) => (
        <Prose key={field} title={title} text={textField(fields, field)} />
      ))}
      {session !== null && (
        <Button look="link" onClick={() => goTo('feedback', sessionFilter(session))}>
          Triage this session's feedback →
        </Button>
      )}
    </>
  );
}

export const StepDetails = (props: DetailsProps) =>
  props.record.kind === 'call' ? <CallDetails {...props} /> : <ReportDetails {...props} />;
