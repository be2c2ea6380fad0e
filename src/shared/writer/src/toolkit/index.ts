export type { AuditEntry } from './audit.ts';
export { invalidValue, optInRequired, Rejection, unknownValue } from './corrections.ts';
export type { Answer, Correction, Envelope, NextStep } from './envelope.ts';
export { registerTool, type Tool, type ToolkitOptions, type ToolServer } from './register-tool.ts';
export type { ToolRun } from './tool-run.ts';
