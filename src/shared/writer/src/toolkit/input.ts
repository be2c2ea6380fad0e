import { z } from 'zod';
import { asObject, asText, type JsonObject } from '../protocol/messages.ts';
import { closestMatches, invalidValue, quoted, Rejection, unknownValue } from './corrections.ts';
import type { Correction } from './envelope.ts';

const valueAt = (root: unknown, path: PropertyKey[]) =>
  path.reduce((value, key) => (Object(value) as Record<PropertyKey, unknown>)[key], root);

/** A tool's parameters. Unknown ones are refused, since a misspelt filter would else widen a search unnoticed. */
export class Input<Shape extends z.ZodRawShape> {
  readonly #schema;
  readonly #jsonSchema;

  constructor(shape: Shape) {
    if (shape instanceof z.core.$ZodType) {
      throw new TypeError(
        'Tooltrail: input must be a plain object of zod schemas. Pass the shape of a z.object.',
      );
    }
    this.#schema = z.strictObject(shape);
    this.#jsonSchema = z.toJSONSchema(this.#schema, { io: 'input' });
  }

  /** `McpServer` validates before the handler, in words of its own. This lists as the real schema and refuses nothing. */
  get forSdk(): z.ZodType {
    return z.looseObject({}).meta({ ...this.#jsonSchema });
  }

  /** Throws a `Rejection` with all that is wrong. */
  async parse(args: JsonObject) {
    const result = await this.#schema.safeParseAsync(args);
    if (result.success) return result.data;
    throw new Rejection(result.error.issues.flatMap((issue) => this.#correctionsFor(issue, args)));
  }

  #correctionsFor(issue: z.core.$ZodIssue, args: JsonObject): Correction | Correction[] {
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => this.#unknownParameter(issue.path, key));
    const parameter = issue.path.join('.');
    const value = valueAt(args, issue.path);
    const validValues = issue.code === 'invalid_value' ? issue.values : [];
    if (
      typeof value === 'string' &&
      validValues.length > 0 &&
      validValues.every((valid) => typeof valid === 'string')
    ) {
      return unknownValue(parameter, value, validValues);
    }
    const guidance = this.#guidanceFor(String(issue.path[0]));
    if (value !== undefined) return invalidValue(parameter, `${parameter}: ${issue.message}`, guidance);
    return { ...invalidValue(parameter, `${parameter} is required.`, guidance), code: 'missing_parameter' };
  }

  #guidanceFor(name: string): string {
    const { description, ...rules } = asObject(this.#jsonSchema.properties?.[name]);
    // The pattern of a format such as date-time is long, and says less than the format's name.
    if ('format' in rules) delete rules.pattern;
    return [`Give ${name} as ${JSON.stringify(rules)}.`, asText(description)].filter(Boolean).join(' ');
  }

  #unknownParameter(parent: PropertyKey[], key: string): Correction {
    const names = parent.length === 0 ? Object.keys(this.#schema.shape) : [];
    const parameter = [...parent, key].join('.');
    return {
      code: 'unknown_parameter',
      parameter,
      message: `There is no parameter ${quoted(parameter)}.`,
      guidance: names.length > 0 ? `The parameters are ${names.join(', ')}.` : 'Leave it out.',
      closest_matches: closestMatches(key, names),
    };
  }
}
