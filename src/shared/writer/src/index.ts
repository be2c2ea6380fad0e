export { FEEDBACK_TOOL_NAME } from './agent-tools/report-tools.ts';
export type { ObservabilitySnapshot, ToolStatistics } from './log/statistics.ts';
export type { Observability } from './observability.ts';
export type { IdentifyRequest, Identity, ObservabilityOptions } from './options.ts';
export type { ObservableServer } from './sdk/sdk-server.ts';
export { addFeedbackTool, withObservability } from './with-observability.ts';
