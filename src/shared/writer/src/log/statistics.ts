import type { ToolCallRecord } from '../records.ts';

export interface ToolStatistics {
  calls: number;
  /** Error results and throws. Cancelled and unanswered calls are not failures. */
  failures: number;
  totalDurationMs: number;
  maxDurationMs: number;
}

/** What this process has counted for one server since it started. */
export interface ObservabilitySnapshot {
  calls: number;
  failures: number;
  feedbackReports: number;
  /** Records that could not be written. */
  lostRecords: number;
  tools: Record<string, ToolStatistics>;
}

/** Clients choose tool names. Past this many, new ones are counted together. */
const MAX_TOOLS = 1000;
const OTHER_TOOLS = '(other)';

export class Statistics {
  feedbackReports = 0;
  lostRecords = 0;
  readonly #tools = new Map<string, ToolStatistics>();

  countCall({ toolName, durationMs, success, isErrorResult, outcome }: ToolCallRecord): void {
    const hasRoom = toolName !== null && (this.#tools.has(toolName) || this.#tools.size < MAX_TOOLS);
    const name = hasRoom ? toolName : OTHER_TOOLS;
    const tool = this.#tools.get(name) ?? { calls: 0, failures: 0, totalDurationMs: 0, maxDurationMs: 0 };
    this.#tools.set(name, tool);
    tool.calls++;
    if (!outcome && (isErrorResult || !success)) tool.failures++;
    tool.totalDurationMs += durationMs;
    tool.maxDurationMs = Math.max(tool.maxDurationMs, durationMs);
  }

  snapshot(): ObservabilitySnapshot {
    const tools = [...this.#tools.values()];
    return {
      calls: tools.reduce((sum, tool) => sum + tool.calls, 0),
      failures: tools.reduce((sum, tool) => sum + tool.failures, 0),
      feedbackReports: this.feedbackReports,
      lostRecords: this.lostRecords,
      tools: structuredClone(Object.fromEntries(this.#tools)),
    };
  }
}
