export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
/** How far back the telemetry goes. */
export const HISTORY = 48 * HOUR;

export const SERVICES = [
  'gateway',
  'auth',
  'checkout',
  'checkout-v2',
  'payments',
  'catalog',
  'search',
  'queue',
  'mailer',
  'profiles',
] as const;
export type Service = (typeof SERVICES)[number];

export const DEPENDENCIES: Partial<Record<Service, Service[]>> = {
  gateway: ['auth'],
  checkout: ['payments'],
  'checkout-v2': ['payments'],
  search: ['catalog'],
  mailer: ['queue'],
};

export const LEVELS = ['info', 'change', 'warn', 'error'] as const;
export const TICKET_STATUSES = ['open', 'investigating', 'resolved'] as const;

export interface TelemetryEvent {
  /** Epoch milliseconds, as all times in the world. */
  time: number;
  service: Service;
  level: (typeof LEVELS)[number];
  message: string;
}

export interface Ticket {
  id: string;
  time: number;
  service: Service;
  status: (typeof TICKET_STATUSES)[number];
  title: string;
  description: string;
}

export interface World {
  /** The clock stands still at this moment, so that answers do not drift while an agent works. */
  now: number;
  /** Newest first. */
  events: TelemetryEvent[];
  /** Newest first. */
  tickets: Ticket[];
}

export const isoTime = (time: number) => new Date(time).toISOString().replace('.000', '');

export const withIsoTime = <Item extends { time: number }>(item: Item) => ({
  ...item,
  time: isoTime(item.time),
});
