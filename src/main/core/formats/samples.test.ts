import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { linesIn, SAMPLES } from '@test/logs.ts';
import { openViewer } from '@test/viewer.ts';

describe.each(['dotnet', 'dotnet-1.0.0'])('the %s sample', (sample) => {
  const logs = join(SAMPLES, sample, 'logs');
  const expected = JSON.parse(readFileSync(join(SAMPLES, sample, 'expected.json'), 'utf8'));

  async function figuresOf(viewer, filter) {
    const durations = (await viewer.rows(`is:call ${filter}`)).map(({ durationMs }) => durationMs);
    return {
      calls: durations.length,
      // The sample counts what is flagged, which leaves soft errors out.
      failures: await viewer.count(`outcome:error,exception ${filter}`),
      exceptions: await viewer.count(`outcome:exception ${filter}`),
      errorResults: await viewer.count(`outcome:error ${filter}`),
      totalDurationMs: durations.reduce((sum, ms) => sum + ms, 0),
      maxDurationMs: Math.max(...durations),
    };
  }

  test('has the expected figures in all, for each server and for each tool', async () => {
    const viewer = await openViewer([logs]);
    expect(expected).toMatchObject(await figuresOf(viewer, ''));
    expect(await viewer.count()).toBe(expected.records);
    expect(await viewer.count('is:feedback')).toBe(expected.feedback);
    for (const [server, { perTool, feedback, ...figures }] of Object.entries(expected.perServer)) {
      expect(await figuresOf(viewer, `server:${server}`)).toEqual(figures);
      expect(await viewer.count(`is:feedback server:${server}`)).toBe(feedback);
      for (const [tool, toolFigures] of Object.entries(perTool)) {
        expect(await figuresOf(viewer, `server:${server} tool:${tool}`)).toEqual(toolFigures);
      }
    }
  });

  test('has the expected sessions, types, severities and days', async () => {
    const viewer = await openViewer([logs]);
    const facets = await viewer.calls.facets({
      scope: await viewer.scope(),
      keys: ['session', 'type', 'severity'],
    });
    const [sessions, types, severities] = facets.map(({ values }) =>
      Object.fromEntries(values.map(({ value, count }) => [value, count])),
    );
    expect(Object.keys(sessions)).toHaveLength(expected.sessions);
    expect(types).toEqual(expected.feedbackByType);
    expect(severities).toEqual(expected.feedbackBySeverity);
    for (const [day, calls] of Object.entries(expected.callsByUtcDay)) {
      expect(await viewer.count(`is:call since:${day}T00:00Z until:${day}T23:59:60Z`)).toBe(calls);
    }
  });

  test('is searched on decoded text, in any case and composition', async () => {
    const viewer = await openViewer([logs]);
    for (const [word, { calls, feedback, recordsIgnoringCase }] of Object.entries(expected.search)) {
      expect(await viewer.count(`is:call ${word}`)).toBe(calls);
      expect(await viewer.count(`is:feedback ${word}`)).toBe(feedback);
      expect(await viewer.count(word.toUpperCase().normalize('NFD'))).toBe(recordsIgnoringCase);
    }
    expect(await viewer.count('***REDACTED***')).toBe(expected.withRedaction);
    for (const digits of expected.bigIntegers) {
      expect(await viewer.rows(`arg.orderId:${digits}`)).toMatchObject([{ summary: `orderId: ${digits}` }]);
    }
  });

  test('exports every line as it was written, oldest first', async () => {
    const viewer = await openViewer([logs]);
    const lines = await viewer.lines();
    expect(lines.toSorted()).toEqual(linesIn(logs).sort());
    const times = lines.map((line) => JSON.parse(line).timestamp);
    expect(times).toEqual(times.toSorted());
    expect([times[0], times.at(-1)]).toEqual([expected.first, expected.last]);
  });

  test('is reported with its files and no problem', async () => {
    const viewer = await openViewer([logs]);
    const files = Object.entries(expected.files);
    const totals = (prefix) => {
      const own = files.filter(([name]) => name.startsWith(prefix)).map(([, file]) => file);
      const sum = (field) => own.reduce((total, file) => total + file[field], 0);
      return { files: own.length, bytes: sum('bytes'), records: sum('records') };
    };
    const [source] = await viewer.calls.describeSources({});
    expect(source).toMatchObject({
      ...totals(''),
      oldest: Date.parse(expected.first),
      newest: Date.parse(expected.last),
    });
    expect(source.servers).toMatchObject(
      Object.keys(expected.perServer).map((name) => ({ name, records: totals(name).records })),
    );
    expect(await viewer.problems()).toEqual([]);
  });
});
