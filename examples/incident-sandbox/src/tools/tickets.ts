import { Rejection, unknownValue } from '@tooltrail/writer/toolkit';
import { z } from 'zod';
import { isoTime, type Ticket, TICKET_STATUSES, withIsoTime, type World } from '../world/model.ts';
import { hasWords, limit, LIMIT_BOUNDS, type Register, service, ticketId } from './parameters.ts';

export function findTicket({ tickets }: World, id: string): Ticket {
  const ticket = tickets.find((candidate) => candidate.id === id);
  if (ticket) return ticket;
  throw new Rejection([
    unknownValue(
      'ticketId',
      id,
      tickets.map((known) => known.id),
    ),
  ]);
}

const headline = ({ id, time, service, status, title }: Ticket) => ({
  id,
  time: isoTime(time),
  service,
  status,
  title,
});

export function addTicketTools(register: Register, world: World): void {
  register({
    name: 'search_tickets',
    description: 'Finds support tickets, newest first. All filters are optional.',
    input: {
      query: z.string().optional().describe('Words that must all occur in the title or description.'),
      status: z.enum(TICKET_STATUSES).optional().describe('Only tickets in this state.'),
      service,
      limit,
    },
    run(args, { clamp, truncate }) {
      const withWords = world.tickets.filter((ticket) =>
        hasWords(`${ticket.title} ${ticket.description}`, args.query),
      );
      const matches = withWords.filter(
        (ticket) =>
          ticket.status === (args.status ?? ticket.status) &&
          ticket.service === (args.service ?? ticket.service),
      );
      const [newest] = matches;
      return {
        data: truncate(matches.map(headline), {
          limit: clamp('limit', args.limit, LIMIT_BOUNDS),
          howToNarrow: ['Give a service or a status.', 'Add words to the query.'],
        }),
        summary: `Found ${matches.length} of ${world.tickets.length} tickets.`,
        whyEmpty:
          withWords.length === 0
            ? 'No ticket holds all words of the query.'
            : `The status and service rule out all ${withWords.length} tickets that fit otherwise.`,
        nextSteps: [
          newest
            ? { tool: 'get_ticket', arguments: { ticketId: newest.id }, to: 'read the newest' }
            : { tool: 'search_tickets', arguments: {}, to: 'see the newest tickets of all' },
        ],
      };
    },
  });

  register({
    name: 'get_ticket',
    description: 'Reads one ticket in full.',
    input: { ticketId },
    run(args) {
      const ticket = findTicket(world, args.ticketId);
      return {
        data: withIsoTime(ticket),
        summary: `${ticket.id} on ${ticket.service} is ${ticket.status}: ${ticket.title}.`,
        nextSteps: [
          { tool: 'correlate_incident', arguments: { ticketId: ticket.id }, to: 'see what led to it' },
        ],
      };
    },
  });
}
