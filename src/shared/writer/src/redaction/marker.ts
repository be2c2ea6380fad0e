export const REDACTED = '***REDACTED***';
