/** What is wrong with one parameter, and how to put it right. */
export interface Correction {
  /** Such as `unknown_value`, `missing_parameter`, `invalid_value` or `opt_in_required`. The set is open. */
  code: string;
  parameter: string | null;
  message: string;
  guidance: string;
  closest_matches: string[];
}

export interface Truncation {
  returned: number;
  total_matched: number;
  dropped: number;
  how_to_narrow: string[];
}

/** Every result of a tool, as the agent gets it. */
export interface Envelope<Data = unknown> {
  data: Data | null;
  summary: string;
  suggested_next_steps: string[];
  diagnostics: {
    status: 'ok' | 'empty' | 'truncated' | 'invalid' | 'error';
    reason: string | null;
    applied_defaults: string[];
    truncation: Truncation | null;
    errors: Correction[];
  };
}

/** A sentence, or a call that becomes `Call TOOL with ARGUMENTS to PURPOSE.` */
export type NextStep = string | { tool: string; arguments: Record<string, unknown>; to: string };

/** What a tool's `run` returns. */
export interface Answer {
  data: unknown;
  /** One sentence. */
  summary: string;
  nextSteps?: readonly NextStep[] | undefined;
  /** Used if `data` is null or an empty list. Default: a sentence that repeats the arguments. */
  whyEmpty?: string | undefined;
}

/** What a run noted on its way, whatever its end. */
export interface Notes {
  appliedDefaults: string[];
  truncation: Truncation | null;
}

/** One long list of bad items could otherwise fill an agent's context with corrections. */
const MAX_CORRECTIONS = 50;

const describeStep = (step: NextStep) =>
  typeof step === 'string' ? step : `Call ${step.tool} with ${JSON.stringify(step.arguments)} to ${step.to}.`;

const isEmpty = (data: unknown) => data === null || (Array.isArray(data) && data.length === 0);

function statusOf(data: unknown, { whyEmpty }: Answer, { truncation }: Notes, args: object) {
  if (truncation) {
    const reason = `This is not everything: ${truncation.dropped} of ${truncation.total_matched} matches are left out.`;
    return { status: 'truncated', reason } as const;
  }
  if (!isEmpty(data)) return { status: 'ok', reason: null } as const;
  const reason = whyEmpty ?? `The tool worked, and found nothing for ${JSON.stringify(args)}.`;
  return { status: 'empty', reason } as const;
}

export function answered(answer: Answer, notes: Notes, args: object): Envelope {
  const data = answer.data ?? null;
  return {
    data,
    summary: answer.summary,
    suggested_next_steps: (answer.nextSteps ?? []).map(describeStep),
    diagnostics: {
      ...statusOf(data, answer, notes, args),
      applied_defaults: notes.appliedDefaults,
      truncation: notes.truncation,
      errors: [],
    },
  };
}

export function rejected(tool: string, corrections: readonly Correction[], notes: Notes): Envelope {
  const { length } = corrections;
  return {
    data: null,
    summary: `The call needs ${length === 1 ? 'one correction' : `${length} corrections`}.`,
    suggested_next_steps: [`Apply the guidance in diagnostics.errors, then call ${tool} again.`],
    diagnostics: {
      status: 'invalid',
      reason: 'The tool is working, but cannot use these arguments.',
      applied_defaults: notes.appliedDefaults,
      truncation: null,
      errors: corrections.slice(0, MAX_CORRECTIONS),
    },
  };
}

export function failed(tool: string, reference: string, notes: Notes): Envelope {
  const message = `${tool} failed. Reference: ${reference}.`;
  const guidance =
    'Try once more. If it fails again, go on without this tool and give the user the reference.';
  return {
    data: null,
    summary: message,
    suggested_next_steps: [guidance],
    diagnostics: {
      status: 'error',
      reason: 'The fault is in the server. It says nothing about whether the data exists.',
      applied_defaults: notes.appliedDefaults,
      truncation: null,
      errors: [{ code: 'tool_failure', parameter: null, message, guidance, closest_matches: [] }],
    },
  };
}
