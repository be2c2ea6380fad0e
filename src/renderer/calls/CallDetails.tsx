import { isFailure } from '@shared/contract/records.ts';
import type { DetailsProps } from '../details/DetailsPanel.tsx';
import { textField } from '../details/json.ts';
import { JsonTree } from '../details/JsonTree.tsx';
import { LongText } from '../details/LongText.tsx';
import { OtherFields } from '../details/OtherFields.tsx';
import { DetailsHeading, Facts, FilterLink, Prose } from '../details/parts.tsx';
import { PayloadBox } from '../details/PayloadBox.tsx';
import { errorValue, fieldValue, valueAttributes } from '../filter/filter-value.ts';
import { formatDuration } from '../format/numbers.ts';
import { NameLabel, OutcomeLabel } from '../records/cells.tsx';
import { SpeedRank } from '../sessions/CallStanding.tsx';
import { Section } from '../widgets/Section.tsx';
import { OriginNote } from './OriginNote.tsx';
import { ResponseSection } from './ResponseSection.tsx';

const SHOWN_TEXTS = ['toolName', 'intent', 'errorMessage', 'errorDetail', 'response'];

export function CallDetails({ record, fields }: DetailsProps) {
  const { tool, outcome, durationMs, errorMessage } = record;
  const errorDetail = textField(fields, 'errorDetail');
  const { arguments: toolArguments, ...rest } = fields;

  return (
    <>
      <DetailsHeading
        title={
          <FilterLink value={fieldValue('tool', tool)} isQuiet>
            <NameLabel name={tool ?? 'Unknown tool'} isCode />
          </FilterLink>
        }
      >
        <span {...valueAttributes(fieldValue('outcome', outcome))}>
          <OutcomeLabel outcome={outcome} />
        </span>
        {durationMs !== null && ` · ${formatDuration(durationMs)}`}
        <SpeedRank record={record} />
      </DetailsHeading>
      <Facts record={record} timeLabel="Ended" />
      <OriginNote record={record} fields={fields} />
      <Prose title="Intent" text={textField(fields, 'intent')} />
      {(errorMessage !== null || errorDetail !== null) && (
        <Section title="Error">
          {errorMessage !== null && (
            <PayloadBox isFailure={isFailure(outcome)} {...valueAttributes(errorValue(errorMessage))}>
              <LongText text={errorMessage} />
            </PayloadBox>
          )}
          {errorDetail !== null && (
            <PayloadBox>
              <LongText text={errorDetail} />
            </PayloadBox>
          )}
        </Section>
      )}
      <Section title="Arguments">
        <PayloadBox>
          <JsonTree value={toolArguments ?? null} isArguments />
        </PayloadBox>
      </Section>
      <ResponseSection
        response={textField(fields, 'response')}
        size={record.size}
        isTruncated={fields.responseTruncated === true}
      />
      <OtherFields fields={rest} shownTexts={SHOWN_TEXTS} />
    </>
  );
}
