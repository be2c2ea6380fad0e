// Three incidents. Nothing marks their events as belonging together: the tools have to work that out.
import { HOUR, MINUTE, type TelemetryEvent, type Ticket } from './model.ts';

type Event = [
  minute: number,
  service: TelemetryEvent['service'],
  level: TelemetryEvent['level'],
  message: string,
];
type Complaint = [
  minute: number,
  service: Ticket['service'],
  status: Ticket['status'],
  title: string,
  description: string,
];

interface Story {
  startsAt: (now: number) => number;
  events: Event[];
  tickets: Complaint[];
}

/** 01:00 local time, in the latest night whose incident is over. */
const lastNight = (now: number) => new Date(now - 4 * HOUR).setHours(1, 0, 0, 0);

export const STORIES: Story[] = [
  {
    startsAt: (now) => now - 42 * MINUTE,
    events: [
      [0, 'auth', 'error', 'The TLS certificate for auth.shop.example has expired'],
      [1, 'gateway', 'warn', 'Handshake with auth failed, retrying'],
      [4, 'gateway', 'warn', 'POST /login answers 502 for 61% of requests'],
      [14, 'auth', 'error', 'Health check failed: the peer rejected the handshake'],
      [18, 'gateway', 'warn', 'The circuit to auth is open; existing sessions still work'],
      [24, 'auth', 'error', 'No login has succeeded for 20 minutes'],
      [33, 'gateway', 'warn', 'POST /login answers 502 for 100% of requests'],
      [39, 'auth', 'error', 'Health check failed: the peer rejected the handshake'],
    ],
    tickets: [
      [
        9,
        'gateway',
        'investigating',
        'Bad Gateway on the login page',
        'The page loads, but sending the form gives a 502.',
      ],
      [
        16,
        'auth',
        'open',
        'Customers cannot log in',
        'Every login fails. Customers who are logged in already can shop.',
      ],
    ],
  },
  {
    startsAt: (now) => now - 8 * HOUR,
    events: [
      [0, 'checkout', 'change', 'Deployed build 4.12.0, which prices each cart line by itself'],
      [9, 'checkout', 'warn', 'p95 latency rose from 240 ms to 2,900 ms'],
      [35, 'checkout', 'warn', 'The database pool is exhausted: 38 queries per cart'],
      [70, 'checkout', 'error', 'POST /orders timed out after 10 s'],
      [125, 'checkout', 'warn', 'p95 latency is 3,400 ms'],
      [175, 'checkout', 'change', 'Rolled back to build 4.11.3'],
      [180, 'checkout', 'info', 'p95 latency is back at 250 ms'],
    ],
    tickets: [
      [
        50,
        'checkout',
        'resolved',
        'Checkout is very slow',
        'Placing an order takes several seconds, more with a full cart.',
      ],
    ],
  },
  {
    startsAt: lastNight,
    events: [
      [0, 'queue', 'warn', 'A bulk import added 180,000 jobs to the queue that e-mails share'],
      [20, 'queue', 'warn', 'The backlog is at 164,000 jobs, the oldest 20 minutes old'],
      [35, 'mailer', 'warn', 'Order confirmations leave 35 minutes late'],
      [80, 'mailer', 'error', 'Password reset links expired before they were sent'],
      [110, 'queue', 'change', 'Scaled the consumers from 2 to 12'],
      [150, 'queue', 'info', 'The backlog is cleared'],
    ],
    tickets: [
      [
        90,
        'mailer',
        'investigating',
        'E-mails arrived late last night',
        'Order confirmations came over an hour after the order.',
      ],
    ],
  },
];
