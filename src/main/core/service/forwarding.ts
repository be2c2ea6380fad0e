// A module of its own, so that only the front that forwards loads OpenTelemetry.
export { openForwarder } from '../export/otlp/forwarder.ts';
