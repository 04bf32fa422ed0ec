import { badInput, FlipwordError } from '../../../errors';
import type { Span } from '../../../text/spans';

export type Values = Record<string, unknown>;

export interface Template {
  variables: string[];
  /** Those that are written out whatever the others hold. */
  required: string[];
  fill: (values: Values) => string;
}

/** A way to write variables into a text. */
export interface Language {
  /** In any order, and they may overlap. */
  syntaxOf: (text: string) => Span[];
  /** Throws a `TemplateFault`. */
  compile: (text: string) => Template;
}

export class TemplateFault extends FlipwordError {
  constructor(
    readonly offset: number,
    readonly reason: string,
  ) {
    super('input', `The template is malformed (${reason}). Mend that.`);
  }
}

export function checkGiven(required: string[], values: Values): void {
  const missing = required.find((name) => !Object.hasOwn(values, name) || values[name] === undefined);
  if (missing !== undefined) throw badInput(`The variable "${missing}" has no value. Give it one.`);
}

/** Gathers the names that a template uses, in order. */
export class Uses {
  private readonly needs = new Map<string, boolean>();

  add(name: string, isRequired: boolean): void {
    this.needs.set(name, isRequired || this.needs.get(name) === true);
  }

  get names(): Omit<Template, 'fill'> {
    const variables = [...this.needs.keys()];
    return { variables, required: variables.filter((name) => this.needs.get(name)) };
  }
}
