import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from './support/fixtures.ts';
import { callLine } from './support/logs.ts';

/** Opens the log as the .NET package does, and copies each line of its input to it. */
const WRITER = `
  $stream = [IO.FileStream]::new($env:LOG_FILE, [IO.FileMode]::Append, [IO.FileAccess]::Write, [IO.FileShare]::ReadWrite)
  $writer = [IO.StreamWriter]::new($stream, [Text.Encoding]::UTF8)
  $writer.AutoFlush = $true
  while ($null -ne ($line = [Console]::In.ReadLine())) { $writer.WriteLine($line) }
  $writer.Dispose()`;

test('a file that .NET holds open with FileShare.ReadWrite is tailed', async ({ onSamples, samples }) => {
  const env = { ...process.env, LOG_FILE: join(samples, 'held.jsonl') };
  const script = Buffer.from(WRITER, 'utf16le').toString('base64');
  const writer = spawn('pwsh', ['-NoProfile', '-EncodedCommand', script], {
    env,
    stdio: ['pipe', 'inherit', 'inherit'],
  });
  const ended = once(writer, 'close');
  try {
    for (const count of [1, 2, 3]) {
      writer.stdin.write(`${callLine(count)}\n`);
      await onSamples.expectRowCount(60 + count);
    }
    await onSamples.press('j');
    await expect(onSamples.details.getByRole('heading', { name: 'tool_3' })).toBeVisible();
  } finally {
    writer.stdin.end();
  }
  expect(await ended).toEqual([0, null]);
});
