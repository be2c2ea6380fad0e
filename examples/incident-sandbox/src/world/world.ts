import { HISTORY, HOUR, MINUTE, SERVICES, type TelemetryEvent, type Ticket, type World } from './model.ts';
import { type Random, seededRandom } from './random.ts';
import { STORIES } from './stories.ts';

const SEED = 8931;
const EVENTS = 200;
const TICKETS = 30;
const FIRST_TICKET_NUMBER = 1001;

const ROUTINE_TICKETS = [
  ['catalog', 'A product photo is missing', 'The page shows the placeholder.'],
  ['catalog', 'A price shows the wrong currency', 'Seen on one product in the outlet.'],
  ['search', 'Plurals find nothing', '"lamps" has no results, "lamp" has many.'],
  ['search', 'Sold-out items rank first', 'They should come after those in stock.'],
  ['profiles', 'An address cannot be deleted', 'It is back after a reload.'],
  ['payments', 'A refund is not shown on the invoice', 'The money did arrive.'],
  ['checkout-v2', 'The voucher field is hidden on phones', 'The keyboard covers it.'],
] as const;

function routineEvent(now: number, random: Random): TelemetryEvent {
  const time = now - random.between(1, HISTORY / MINUTE) * MINUTE;
  if (time < now - HOUR && random.chance(0.06)) {
    return {
      time,
      service: 'search',
      level: 'warn',
      message: `The index lags ${random.between(2, 9)} minutes behind`,
    };
  }
  const message = random.pick([
    `Rotated ${random.between(2, 9)} log files`,
    `Memory use is at ${random.between(35, 70)}%`,
    `The cache holds ${random.between(200, 900)} entries`,
  ]);
  return { time, service: random.pick(SERVICES), level: 'info', message };
}

function routineTicket(now: number, random: Random): Omit<Ticket, 'id'> {
  const [service, title, description] = random.pick(ROUTINE_TICKETS);
  const time = now - random.between(HOUR / MINUTE, HISTORY / MINUTE) * MINUTE;
  return { time, service, status: random.chance(0.3) ? 'open' : 'resolved', title, description };
}

const newestFirst = (a: { time: number }, b: { time: number }) => b.time - a.time;

/** An invented shop, as it stands at this moment. */
export function createWorld(moment = Date.now()): World {
  const now = moment - (moment % 1000);
  const random = seededRandom(SEED);
  const events: TelemetryEvent[] = [];
  const tickets: Omit<Ticket, 'id'>[] = [];
  for (const story of STORIES) {
    const at = (minute: number) => story.startsAt(now) + minute * MINUTE;
    for (const [minute, service, level, message] of story.events)
      events.push({ time: at(minute), service, level, message });
    for (const [minute, service, status, title, description] of story.tickets) {
      tickets.push({ time: at(minute), service, status, title, description });
    }
  }
  while (events.length < EVENTS) events.push(routineEvent(now, random));
  while (tickets.length < TICKETS) tickets.push(routineTicket(now, random));
  return {
    now,
    events: events.sort(newestFirst),
    // Numbered before sorting, so that a story's ticket has the same id at any time of day.
    tickets: tickets
      .map((ticket, index) => ({ id: `TCK-${FIRST_TICKET_NUMBER + index}`, ...ticket }))
      .sort(newestFirst),
  };
}
