import type { SessionRow, SessionSort } from '@shared/contract/sessions.ts';
import { Figure } from '../figures/Figure.tsx';
import type { FigureColumn } from '../figures/FigureGrid.tsx';
import { failedCalls, showCalls } from '../figures/links.ts';
import { MinuteLabel } from '../figures/MinuteLabel.tsx';
import page from '../figures/Page.module.css';
import { formatCount, formatDuration } from '../format/numbers.ts';
import { NameLabel, Tag } from '../records/cells.tsx';
import { goTo } from '../state/navigation.ts';
import { sessionFilter } from './open-session.ts';
import { describeCost, STUCK_LOOKS } from './stuck.ts';

type Column = FigureColumn<SessionRow, SessionSort['key']>;

const nameColumn = (key: 'server' | 'version' | 'client' | 'user', label: string, width: number): Column => ({
  label,
  width,
  grow: 1,
  sortKey: key,
  cell(row) {
    const names = row[`${key}s`].join(', ');
    return (
      <span title={names}>
        <NameLabel name={names || null} />
      </span>
    );
  },
});

/** The counts of a session, with where they lead. */
export const SESSION_COUNTS = [
  {
    key: 'calls',
    label: 'Calls',
    noun: 'call',
    follow: ({ session, calls }) => calls > 0 && (() => showCalls(sessionFilter(session))),
  },
  {
    key: 'failed',
    label: 'Failures',
    noun: 'failure',
    follow: ({ session, failed }) => failedCalls(sessionFilter(session), failed),
  },
  {
    key: 'reports',
    label: 'Reports',
    noun: 'report',
    follow: ({ session, reports }) => reports > 0 && (() => goTo('feedback', sessionFilter(session))),
  },
] satisfies {
  key: keyof SessionRow & SessionSort['key'];
  label: string;
  noun: string;
  follow: (row: SessionRow) => (() => void) | false;
}[];

export const SESSION_COLUMNS: Column[] = [
  { label: 'Session', width: 88, grow: 1, cell: ({ session }) => <NameLabel name={session} isCode /> },
  nameColumn('server', 'Server', 110),
  nameColumn('version', 'Version', 70),
  nameColumn('client', 'Client', 88),
  nameColumn('user', 'User', 64),
  {
    label: 'Start',
    width: 100,
    isNumeric: true,
    sortKey: 'start',
    cell: ({ start }) => <MinuteLabel time={start} />,
  },
  {
    label: 'Length',
    width: 72,
    isNumeric: true,
    sortKey: 'length',
    cell: ({ lengthMs }) => formatDuration(lengthMs),
  },
  ...SESSION_COUNTS.map(({ key, label, noun, follow }): Column => ({
    label,
    width: 72,
    isNumeric: true,
    sortKey: key,
    cell: (row) => (
      <Figure title={`Show the ${noun}s`} tone={key === 'failed' && 'failure'} onFollow={follow(row)}>
        {formatCount(row[key])}
      </Figure>
    ),
  })),
  {
    label: 'Stuck',
    width: 190,
    grow: 3,
    cell: ({ stuck }) => (
      <span className={page.spaced}>
        {stuck.map((cost) => (
          <Tag key={cost.kind} tone={STUCK_LOOKS[cost.kind].tone} title={describeCost(cost)}>
            {STUCK_LOOKS[cost.kind].label}
          </Tag>
        ))}
        {stuck.length === 1 && <span className={page.note}>{stuck.map(describeCost)}</span>}
      </span>
    ),
  },
];
