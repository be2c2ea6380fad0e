import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { resolveSettings } from './settings.ts';

test('the environment wins over code, and code over the defaults', () => {
  const options = { enabled: true, maxResponseLength: 5, retentionDays: 3, enableReportMissing: undefined };
  const env = {
    TOOLTRAIL_ENABLED: 'False',
    TOOLTRAIL_MAX_RESPONSE_LENGTH: '0',
    TOOLTRAIL_RETENTION_DAYS: '',
    TOOLTRAIL_LOG_DIRECTORY: 'logs',
    TOOLTRAIL_ADDITIONAL_SENSITIVE_KEYS: 'pin,tan,',
  };
  expect(resolveSettings(options, env)).toMatchObject({
    enabled: false,
    maxResponseLength: 0,
    retentionDays: 3,
    enableReportMissing: true,
    logDirectory: resolve('logs'),
    additionalSensitiveKeys: ['pin', 'tan'],
  });
});

test('TOOLTRAIL_HOME does not move the logs', () => {
  expect(resolveSettings({}, { TOOLTRAIL_HOME: 'elsewhere' })).toEqual(resolveSettings({}, {}));
});

test.each([
  [{ enabled: 'no' }, {}, "the option enabled must be true or false, but is 'no'"],
  [{ maxResponseLength: 1.5 }, {}, 'maxResponseLength must be a whole number'],
  [{ serverName: '' }, {}, 'serverName must be a text'],
  [{ additionalSensitiveKeys: 'pin' }, {}, 'additionalSensitiveKeys must be a list'],
  [{ identify: {} }, {}, 'identify must be a function'],
  [{ logDir: 'x' }, {}, 'there is no option "logDir"'],
  [null, {}, 'the options must be an object'],
  [{}, { TOOLTRAIL_ENABLE_PII_REDACTION: 'maybe' }, 'TOOLTRAIL_ENABLE_PII_REDACTION must be true or false'],
])('%j with %j is refused by name', (options, env, message) => {
  expect(() => resolveSettings(options, env)).toThrow(message);
});
