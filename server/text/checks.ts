import { isDeepStrictEqual } from 'node:util';
import { badInput, messageOf } from '../errors';
import { withinTimeLimit } from './timeLimit';

/** One of a prompt file's own assertions on a reply, with the case's values filled in. */
export interface Check {
  /** As promptfoo names it, such as `icontains` or `not-regex`. */
  type: string;
  value?: string | string[];
}

interface Rule {
  /** What a reply that passes does, and what one that passes the `not-` form does. */
  words: [string, string];
  passes: (reply: string, value: string) => boolean;
}

const RULES: Partial<Record<string, Rule>> = {
  equals: { words: ['equals', 'does not equal'], passes: (reply, value) => reply === value },
  contains: { words: ['contains', 'does not contain'], passes: (reply, value) => reply.includes(value) },
  'starts-with': {
    words: ['starts with', 'does not start with'],
    passes: (reply, value) => reply.startsWith(value),
  },
  'ends-with': {
    words: ['ends with', 'does not end with'],
    passes: (reply, value) => reply.endsWith(value),
  },
  regex: {
    words: ['matches', 'does not match'],
    passes: (reply, value) => withinTimeLimit(`The pattern /${value}/`, () => patternOf(value).test(reply)),
  },
  'equals-json': {
    words: ['is the JSON', 'is not the JSON'],
    passes: (reply, value) => isDeepStrictEqual(jsonIn(reply), jsonIn(value)),
  },
  'is-json': { words: ['is JSON', 'is not JSON'], passes: (reply) => jsonIn(reply) !== undefined },
  'contains-json': {
    words: ['contains JSON', 'contains no JSON'],
    passes: (reply) => withinTimeLimit('The search for JSON in a reply', () => holdsJsonObject(reply)),
  },
};

const TYPE = /^(not-)?(i(?=contains(?!-json)|starts|ends))?([a-z-]+?)(?:(?<=contains)-(any|all))?$/;

/** Nothing for a type that Flipword cannot check. */
export function kindOfCheck(type: string) {
  const [, not, anyCase, name = '', quantifier] = TYPE.exec(type) ?? [];
  const rule = Object.hasOwn(RULES, name) ? RULES[name] : undefined;
  return rule && { name, rule, isNegated: Boolean(not), ignoresCase: Boolean(anyCase), quantifier };
}

/** The first check that the reply fails, as what it should have done: `contains "Bonjour"`. */
export function failedCheck(checks: readonly Check[], reply: string): string | undefined {
  for (const { type, value } of checks) {
    const kind = kindOfCheck(type);
    if (!kind) throw badInput(`Flipword cannot check "${type}". Remove that assertion.`);
    const { name, rule, isNegated, ignoresCase, quantifier } = kind;
    const values = [value ?? ''].flat();
    const folded = (text: string) => (ignoresCase ? text.toLowerCase() : text);
    const passes = (each: string) => rule.passes(folded(reply), folded(each));
    if ((quantifier === 'any' ? values.some(passes) : values.every(passes)) !== isNegated) continue;

    const quote = name === 'regex' ? '/' : name.endsWith('json') ? '' : '"';
    const shown = value === undefined ? '' : values.map((each) => quote + each + quote).join(', ');
    const words = [rule.words[isNegated ? 1 : 0], quantifier && `${quantifier} of`, shown];
    return words.filter(Boolean).join(' ') + (ignoresCase ? ' in any case' : '');
  }
  return undefined;
}

export function patternOf(source: string): RegExp {
  try {
    return new RegExp(source);
  } catch (error) {
    throw badInput(`${messageOf(error)}. Mend the assertion.`);
  }
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** If any object is there, so is one with no object inside it. */
function holdsJsonObject(text: string): boolean {
  const innermost = /(?=(\{(?:"(?:[^"\\]|\\.)*"|[^{}"])*\}))/g;
  return [...text.matchAll(innermost)].some(([, object = '']) => jsonIn(object) !== undefined);
}
