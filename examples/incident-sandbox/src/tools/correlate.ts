import {
  DEPENDENCIES,
  HOUR,
  isoTime,
  type Service,
  SERVICES,
  withIsoTime,
  type World,
} from '../world/model.ts';
import { type Register, ticketId } from './parameters.ts';
import { findTicket } from './tickets.ts';

const HOURS_AROUND = 3;

const dependsOn = (dependent: Service, dependency: Service) =>
  DEPENDENCIES[dependent]?.includes(dependency) ?? false;

const neighboursOf = (service: Service) =>
  SERVICES.filter((other) => other === service || dependsOn(service, other) || dependsOn(other, service));

export function addCorrelationTool(register: Register, world: World): void {
  register({
    name: 'correlate_incident',
    description:
      "Tells a ticket's story, oldest first: changes, warnings and errors of its service and of those next to it.",
    input: { ticketId },
    run(args) {
      const ticket = findTicket(world, args.ticketId);
      const services = neighboursOf(ticket.service);
      const events = world.events.filter(
        ({ service, level, time }) =>
          level !== 'info' &&
          services.includes(service) &&
          Math.abs(time - ticket.time) <= HOURS_AROUND * HOUR,
      );
      const first = events.at(-1);
      if (!first || first.time > ticket.time) {
        return {
          data: [],
          summary: `No incident led to ${ticket.id}.`,
          whyEmpty: `In the ${HOURS_AROUND} hours before it, nothing unusual was logged for ${services.join(', ')}.`,
        };
      }
      const opened = {
        time: ticket.time,
        service: ticket.service,
        level: 'ticket',
        message: `${ticket.id}: ${ticket.title}`,
      };
      const around = {
        service: first.service,
        from: isoTime(first.time - HOUR),
        to: isoTime(first.time + HOUR),
      };
      return {
        data: [...events, opened].sort((a, b) => a.time - b.time).map(withIsoTime),
        summary: `The trail starts on ${first.service} at ${isoTime(first.time)}: ${first.message}.`,
        nextSteps: [{ tool: 'query_telemetry', arguments: around, to: 'check what else happened then' }],
      };
    },
  });
}
