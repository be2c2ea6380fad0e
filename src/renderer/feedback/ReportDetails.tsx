import type { DetailsProps } from '../details/DetailsPanel.tsx';
import { textField } from '../details/json.ts';
import { LongText } from '../details/LongText.tsx';
import { OtherFields } from '../details/OtherFields.tsx';
import { DetailsHeading, Facts, FilterLink, Prose } from '../details/parts.tsx';
import { fieldValue, valueAttributes } from '../filter/filter-value.ts';
import { inWords } from '../format/words.ts';
import { NameLabel, SeverityLabel } from '../records/cells.tsx';

const PROSE_TITLES = {
  description: 'Description',
  expectedBehavior: 'Expected',
  actualBehavior: 'Actual',
  additionalContext: 'Context',
  intent: 'Intent',
};

const SHOWN_TEXTS = ['title', 'severity', 'feedbackType', 'relatedTool', ...Object.keys(PROSE_TITLES)];

export function ReportDetails({ record, fields }: DetailsProps) {
  const { severity, feedbackType, tool } = record;
  return (
    <>
      <DetailsHeading title={<LongText text={textField(fields, 'title') ?? 'Untitled report'} />}>
        <span {...valueAttributes(fieldValue('severity', severity))}>
          <SeverityLabel severity={severity} />
        </span>{' '}
        {feedbackType !== null && (
          <span {...valueAttributes(fieldValue('type', feedbackType))}>{inWords(feedbackType)}</span>
        )}
        {tool !== null && (
          <>
            {' · '}
            <FilterLink value={fieldValue('tool', tool)}>
              <NameLabel name={tool} isCode />
            </FilterLink>
          </>
        )}
      </DetailsHeading>
      <Facts record={record} timeLabel="Reported" />
      {Object.entries(PROSE_TITLES).map(([name, title]) => (
        <Prose key={name} title={title} text={textField(fields, name)} />
      ))}
      <OtherFields fields={fields} shownTexts={SHOWN_TEXTS} />
    </>
  );
}
