import { DEPENDENCIES, isoTime, MINUTE, type Service, SERVICES, type World } from '../world/model.ts';
import { type Register, service } from './parameters.ts';

const WINDOW_MINUTES = 30;
const ERRORS_WHEN_DOWN = 3;

function healthOf(world: World, name: Service) {
  const recent = world.events.filter(
    (event) => event.service === name && event.time > world.now - WINDOW_MINUTES * MINUTE,
  );
  const errors = recent.filter(({ level }) => level === 'error').length;
  const warnings = recent.filter(({ level }) => level === 'warn').length;
  const status = errors >= ERRORS_WHEN_DOWN ? 'down' : errors + warnings > 0 ? 'degraded' : 'healthy';
  return { service: name, status, errors, warnings, dependsOn: DEPENDENCIES[name] ?? [] };
}

export function addHealthTool(register: Register, world: World): void {
  register({
    name: 'get_service_health',
    description: `Shows which services are healthy, degraded or down, by the last ${WINDOW_MINUTES} minutes. Start here.`,
    input: { service },
    run(args) {
      const services = (args.service ? [args.service] : SERVICES).map((name) => healthOf(world, name));
      const troubled = services
        .filter(({ status }) => status !== 'healthy')
        .sort((a, b) => b.errors - a.errors);
      const findings = (troubled.length > 0 ? troubled : services).map(
        (health) => `${health.service} is ${health.status}`,
      );
      return {
        data: services,
        summary: `At ${isoTime(world.now)}, ${findings.join(' and ')}.`,
        nextSteps: (troubled.length > 0 ? troubled : services).map((health) => ({
          tool: 'search_tickets',
          arguments: { service: health.service },
          to: `see what was reported about ${health.service}`,
        })),
      };
    },
  });
}
