import type { Client } from '@modelcontextprotocol/client';
import type { Envelope } from '@tooltrail/writer/toolkit';

type Arguments = Record<string, unknown>;

interface Habits {
  /** Runs before each call, for the time that a model would think. */
  think: () => Promise<void> | void;
  onAnswer?: (tool: string, args: Arguments, answer: string) => void;
}

const SUGGESTED_CALL = /^Call (\w+) with (\{.*\}) to (.*)$/;

/** A script in the place of a model. It knows only what the server's answers tell it. */
export class Agent {
  readonly #client: Client;
  readonly #habits: Habits;

  constructor(client: Client, habits: Habits) {
    this.#client = client;
    this.#habits = habits;
  }

  async call(tool: string, args: Arguments, intent: string): Promise<Envelope> {
    await this.#habits.think();
    const result = await this.#client.callTool({ name: tool, arguments: { ...args, context: intent } });
    const envelope = result.structuredContent as Envelope;
    const [correction] = envelope.diagnostics.errors;
    this.#habits.onAnswer?.(
      tool,
      args,
      correction ? `${correction.message} ${correction.guidance}` : envelope.summary,
    );
    return envelope;
  }

  /** Calls, and if that is rejected, calls again with the closest matches and the opt-in that were offered. */
  async callAndCorrect(tool: string, args: Arguments, intent: string): Promise<Envelope> {
    const envelope = await this.call(tool, args, intent);
    if (envelope.diagnostics.status !== 'invalid') return envelope;
    const corrected = { ...args };
    for (const { code, parameter, closest_matches: matches } of envelope.diagnostics.errors) {
      if (parameter !== null) corrected[parameter] = code === 'opt_in_required' ? true : matches[0];
    }
    return this.call(tool, corrected, intent);
  }

  /** Takes each answer's first suggestion, at most so many times. */
  async follow(from: Envelope, steps: number): Promise<Envelope> {
    const [, tool, args, purpose] = SUGGESTED_CALL.exec(from.suggested_next_steps[0] ?? '') ?? [];
    if (steps === 0 || !tool || !args) return from;
    return this.follow(
      await this.call(tool, JSON.parse(args) as Arguments, `I want to ${purpose ?? ''}`),
      steps - 1,
    );
  }

  async report(tool: string, report: Arguments & { title: string }): Promise<void> {
    await this.#habits.think();
    await this.#client.callTool({ name: tool, arguments: report });
    this.#habits.onAnswer?.(tool, { title: report.title }, 'Reported.');
  }
}
