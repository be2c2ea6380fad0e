import { isFailure } from '@shared/contract/records.ts';
import type { SessionStep, StuckStretch } from '@shared/contract/sessions.ts';
import { MessageSquareWarning } from 'lucide-react';
import type { FigureColumn } from '../figures/FigureGrid.tsx';
import { durationText, elapsedText } from '../figures/format.ts';
import { formatDuration } from '../format/numbers.ts';
import { CallSummary, NameLabel, OutcomeLabel, Tag } from '../records/cells.tsx';
import { Marked } from '../search/Marked.tsx';
import { describeCost, STUCK_LOOKS } from './stuck.ts';
import styles from './Waterfall.module.css';

/** Where the axis has its labels. The lines in Waterfall.module.css match them. */
const TICKS = [0, 0.25, 0.5, 0.75];

/** On a shorter axis, tenths of a second would give labels that are the same. */
const FINE_AXIS_MS = 1000;

/** The axis spans the rows in view, since among ten thousand calls each would be thinner than a pixel. */
function axisOf(inView: SessionStep[]) {
  const from = inView[0]?.position ?? 0;
  const to = Math.max(from + 1, ...inView.map(({ position, extent }) => position + extent));
  return { from, length: to - from };
}

function elapsedAt(position: number, inView: SessionStep[]): number {
  const step = inView.findLast((candidate) => candidate.position <= position);
  if (!step) return 0;
  const stretch = step.record ? 1 : step.idleMs / step.extent;
  return step.elapsedMs + (position - step.position) * stretch;
}

function Axis({ inView }: { inView: SessionStep[] }) {
  const { from, length } = axisOf(inView);
  return (
    <span className={styles.axis}>
      {TICKS.map((share) => (
        <span key={share}>
          {elapsedText(elapsedAt(from + share * length, inView), length < FINE_AXIS_MS)}
        </span>
      ))}
    </span>
  );
}

function shapeOf({ record }: SessionStep) {
  if (!record) return 'gap';
  if (record.kind === 'feedback') return 'report';
  return isFailure(record.outcome) ? 'failed' : 'call';
}

function Bar({ step, inView }: { step: SessionStep; inView: SessionStep[] }) {
  const { from, length } = axisOf(inView);
  const took = step.record ? step.record.durationMs : step.idleMs;
  return (
    <span
      className={styles.track}
      title={`At ${elapsedText(step.elapsedMs)}${took === null ? '' : `, for ${formatDuration(took)}`}`}
    >
      <span
        data-shape={shapeOf(step)}
        style={{
          left: `${((step.position - from) / length) * 100}%`,
          width: `${(step.extent / length) * 100}%`,
        }}
      />
    </span>
  );
}

function Kind({ step: { record } }: { step: SessionStep }) {
  if (!record) return null;
  if (record.kind === 'call') return <OutcomeLabel outcome={record.outcome} />;
  return (
    <span className={styles.report}>
      <MessageSquareWarning />
      report
    </span>
  );
}

function Story({ step, starting }: { step: SessionStep; starting: StuckStretch[] }) {
  if (!step.record) return `idle for ${formatDuration(step.idleMs)}`;
  const { record, intent } = step;
  return (
    <span className={styles.story} title={intent ?? undefined}>
      {starting.map((stretch) => (
        <Tag key={stretch.kind} tone={STUCK_LOOKS[stretch.kind].tone} title={describeCost(stretch)}>
          {STUCK_LOOKS[stretch.kind].label}
        </Tag>
      ))}
      {intent !== null && (
        <span>
          <Marked text={intent} />
        </span>
      )}
      {record.kind === 'call' ? (
        <CallSummary row={record} />
      ) : (
        <span className={styles.report}>{record.summary}</span>
      )}
    </span>
  );
}

export const waterfallColumns = (stretches: StuckStretch[]): FigureColumn<SessionStep>[] => [
  {
    label: 'At',
    hint: "Since the session's start",
    width: 78,
    isNumeric: true,
    cell: ({ elapsedMs }) => <code className={styles.elapsed}>{elapsedText(elapsedMs)}</code>,
  },
  { label: 'Outcome', width: 92, cell: (step) => <Kind step={step} /> },
  {
    label: 'Tool',
    width: 148,
    grow: 1,
    cell: ({ record }) => record && <NameLabel name={record.tool} isCode />,
  },
  {
    label: 'Intent and call',
    hint: "The agent's intent, then the arguments or the error",
    width: 128,
    grow: 3,
    cell: (step, { index }) => (
      <Story step={step} starting={stretches.filter(({ firstRow }) => firstRow === index)} />
    ),
  },
  {
    label: 'Duration',
    width: 68,
    isNumeric: true,
    cell: ({ record }) => record?.kind === 'call' && durationText(record.durationMs),
  },
  {
    label: 'Timeline',
    hint: 'The time that the rows in view span, with idle gaps folded',
    width: 150,
    grow: 2,
    header: (inView) => <Axis inView={inView} />,
    cell: (step, { inView }) => <Bar step={step} inView={inView} />,
  },
];

export function stepClass(step: SessionStep, index: number, stretches: StuckStretch[]): string {
  const isStuck = stretches.some(({ firstRow, lastRow }) => firstRow <= index && index <= lastRow);
  const isQuiet = !step.record || !step.matchesFilter;
  return [isStuck && styles.stuck, isQuiet && styles.quiet].filter(Boolean).join(' ');
}
