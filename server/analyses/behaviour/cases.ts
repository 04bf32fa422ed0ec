// The texts of a test. Making them takes no model.
import { setImmediate } from 'node:timers/promises';
import { interleaved } from '../../collections';
import { type Example, looseExample } from '../../documents/dataSet';
import { badInput } from '../../errors';
import { plural } from '../../numbers';
import { Random } from '../../text/random';
import { changedTexts } from './changes';
import { loadLists } from './lists';
import { fill, type Filling, fillingsOf, listOf, type Lists, slotsIn } from './templates';
import { type BehaviourTest, kindOf } from './test';

/** Finding names is slow, so a file that has few is not searched to its end. */
const ROWS_TRIED_PER_CASE = 20;
const MAX_SWEEP_TEXTS = 200_000;

export interface BehaviourCase {
  original: Example;
  /** None in a minimum-function test. In a sweep, one for each value, in the same order in every case. */
  variants: (Example & { value?: string })[];
}

export interface CaseOptions {
  /** The user's own. */
  lists?: Lists;
  /** Those of the test's data file. */
  rows?: readonly Example[];
  seed?: number;
  /** The most cases, or the most values of a sweep. */
  limit?: number;
  protectedWords?: readonly string[];
  signal?: AbortSignal;
}

/** Where a case starts: a row, or a template with its values. */
interface Start {
  original: Example;
  template?: string;
  filling: Filling;
}

export function templatesOf({ template, pairedWith, becomes, append, prepend }: BehaviourTest): string[] {
  return [template, pairedWith ?? [], becomes ?? append ?? prepend ?? []].flat();
}

/** They depend on the seed and on this test's own texts, and not on the other tests. */
export async function casesOf(test: BehaviourTest, options: CaseOptions = {}): Promise<BehaviourCase[]> {
  const { rows, seed = 0, limit = Infinity, protectedWords, signal } = options;
  const { pairedWith, sweep, vary, becomes, append, prepend, change } = test;
  const lists = await loadLists(slotsIn(...templatesOf(test)).map(listOf), options.lists ?? new Map());
  const random = new Random(seed, JSON.stringify(templatesOf(test)));
  const wanted = sweep === undefined ? Math.min(test.samples, limit) : test.samples;

  function exampleOf(template: string, filling: Filling): Example {
    const example = looseExample(fill(template, filling));
    if (pairedWith === undefined) return example;
    return {
      ...example,
      pair: ['first', 'text'],
      fields: { first: fill(pairedWith, filling), text: example.text },
    };
  }

  function* filled(template: string, most: number, fixed?: Filling) {
    // A sweep's own slot gets every value later.
    const slots = slotsIn(template, pairedWith ?? '').filter((slot) => slot !== sweep);
    for (const filling of fillingsOf(slots, lists, { most, random, fixed })) yield { template, filling };
  }

  function* starts(): Generator<Start> {
    for (const row of random.shuffled(rows ?? []).slice(0, wanted * ROWS_TRIED_PER_CASE))
      yield { original: { ...row, checks: undefined }, filling: new Map() };
    const unswept = new Map(sweep === undefined ? [] : [[sweep, `{${sweep}}`]]);
    for (const { template, filling } of interleaved(test.template.map((each) => filled(each, wanted))))
      yield { original: exampleOf(template, new Map([...filling, ...unswept])), template, filling };
  }

  async function* changed({ original, template = '', filling }: Start): AsyncGenerator<Example> {
    const { text, field, fields } = original;
    const withText = (other: string) => ({
      ...original,
      text: other,
      fields: fields && { ...fields, [field]: other },
    });
    // One of them may be the original again.
    const most = test.variants + 1;
    if (change)
      for await (const other of changedTexts(original, change, random, protectedWords)) yield withText(other);
    const fixed = new Map([...filling].filter(([slot]) => slot !== vary));
    const templates = vary === undefined ? (becomes ?? append ?? prepend ?? []) : [template];
    for (const each of interleaved(random.shuffled(templates).map((one) => filled(one, most, fixed)))) {
      const made = exampleOf(each.template, each.filling);
      yield append ? withText(`${text} ${made.text}`) : prepend ? withText(`${made.text} ${text}`) : made;
    }
  }

  async function variantsOf(start: Start): Promise<BehaviourCase['variants']> {
    const { original, template = '', filling } = start;
    if (sweep !== undefined)
      return (lists.get(sweep) ?? [])
        .slice(0, limit)
        .map((value) => ({ ...exampleOf(template, new Map(filling).set(sweep, value)), value }));
    const variants = new Map<string, Example>();
    for await (const variant of changed(start)) {
      // A fitted model leaves out the row that a text is part of.
      if (keyOf(variant) !== keyOf(original))
        variants.set(keyOf(variant), { ...variant, partOf: original.text });
      if (variants.size === test.variants) break;
    }
    return [...variants.values()];
  }

  const cases = new Map<string, BehaviourCase>();
  for (const start of starts()) {
    if (cases.size === wanted) break;
    // A cancellation can only arrive between turns of the event loop.
    await setImmediate(undefined, { signal });
    const variants = await variantsOf(start);
    if (sweep !== undefined && (cases.size + 1) * variants.length > MAX_SWEEP_TEXTS)
      throw badInput(
        `It makes over ${plural(MAX_SWEEP_TEXTS, 'text')}. Lower its "samples", or shorten its list.`,
      );
    if (variants.length > 0 || kindOf(test) === 'minimum-function')
      cases.set(keyOf(start.original), { original: start.original, variants });
  }
  if (cases.size > 0) return [...cases.values()];
  throw badInput(
    change
      ? `None of its texts has a ${change === 'typo' ? 'word' : change} that can be changed. Give it others.`
      : 'It makes no case, since a list is too short or the change leaves each text as it was. Add values.',
  );
}

/** What a model is asked about. A sweep's originals still have their slot. */
export function textsOf(test: BehaviourTest, cases: BehaviourCase[]): Example[] {
  return cases.flatMap(({ original, variants }) =>
    test.sweep === undefined ? [original, ...variants] : variants,
  );
}

export function keyOf({ text, fields, values }: Example): string {
  return JSON.stringify([text, fields, values]);
}
