// Fair variants that are drawn without asking a model, and so favour none.
import type { Language } from '../language/language';
import type { Model, Scheduling, Subject } from '../models/model';
import type { Variant } from '../text/edits';
import { kindsRuledOut } from './attack';
import { SUBSTITUTE_KINDS } from './kinds';
import type { SearchSpace, Stage } from './parts';
import { MIN_VALIDITY, slips, substitutions } from './recipes';
import { REWRITES } from './rewrites';
import { searchSpace, type Terms } from './space';

/** How many draws of slips, or words to reword, are tried for each variant that is wanted. */
const TRIES = 2;
/** Of a word's most promising substitutes, this many are drawn from. */
const SUBSTITUTES = 3;
const UNCHANGED: Variant = { text: '', edits: [] };

const SLIPS: Stage = { ...slips, minValidity: MIN_VALIDITY.typos };
const RESPELLINGS: Stage = { ...substitutions, substitutes: false, rewrites: REWRITES };

export interface BlindOptions extends Terms, Scheduling {
  count: number;
  seed: number;
  /** The helper models. Without them there are no rewordings. */
  language?: Language;
  vectors?: string;
}

/** Half slips, a quarter rewrites and a quarter rewordings. Where one sort runs out, the others fill in. */
export async function blindVariants(
  subject: Subject,
  model: Pick<Model, 'task'>,
  options: BlindOptions,
): Promise<Variant[]> {
  const { text, references = [], checks = [] } = subject;
  const { count, language, protectedWords = [] } = options;
  const without = kindsRuledOut([RESPELLINGS, substitutions], model, subject, options);
  // An edit to these would change what is right.
  const answers = [...references, ...checks.flatMap(({ value }) => value ?? [])];
  const spaceOf = (stage: Stage, helpers?: Language) =>
    searchSpace(subject, stage, {
      ...{ ...options, without, language: helpers },
      protectedWords: [...protectedWords, ...answers],
      read: { start: 0, end: text.length },
      maxEdits: stage.maxEdits,
    });
  const isRewording = !SUBSTITUTE_KINDS.every((kind) => without.includes(kind));
  const slipped = slipsIn(spaceOf(SLIPS), TRIES * count);
  const turns = [
    slipped,
    rewritesIn(spaceOf(RESPELLINGS)),
    slipped,
    rewordingsIn(spaceOf(substitutions, isRewording ? language : undefined), TRIES * count),
  ];

  const variants = new Map<string, Variant>();
  for (let source = turns.shift(); source && variants.size < count; source = turns.shift()) {
    const drawn = await source.next();
    if (drawn.done) continue;
    variants.set(drawn.value.text, drawn.value);
    turns.push(source);
  }
  return [...variants.values()];
}

/** Slips in two words, or in one where the judge finds two too many. */
async function* slipsIn(space: SearchSpace, tries: number): AsyncGenerator<Variant, void> {
  const { words, random } = space;
  for (let draw = 0; draw < tries; draw++) {
    const steps: Variant[] = [];
    for (const word of random.sample(words, space.maxEdits)) {
      const edits = space.editsOf(word);
      if (edits.length > 0) steps.unshift(...space.extend(steps[0] ?? UNCHANGED, [random.pick(edits)]));
    }
    yield* firstFair(space, steps);
  }
}

/** The kinds take turns, or those with long lists of phrases would crowd out the rest. */
async function* rewritesIn(space: SearchSpace): AsyncGenerator<Variant, void> {
  const { random } = space;
  const byKind = Map.groupBy(await space.rewrites(), ({ kind }) => kind);
  const inTurns = random
    .shuffled([...byKind.values()])
    .flatMap((edits) => random.shuffled(edits).map((edit, turn) => ({ edit, turn })))
    .sort((a, b) => a.turn - b.turn);
  for (const { edit } of inTurns) yield* firstFair(space, space.extend(UNCHANGED, [edit]));
}

async function* rewordingsIn(space: SearchSpace, tries: number): AsyncGenerator<Variant, void> {
  const { words, random } = space;
  const open = words.filter((word) => space.hasSubstitutes(word));
  for (const word of random.shuffled(open).slice(0, tries)) {
    const edits = (await space.substitutesOf(word)).slice(0, SUBSTITUTES);
    yield* firstFair(space, space.extend(UNCHANGED, random.shuffled(edits)));
  }
}

async function* firstFair({ fairness }: SearchSpace, variants: Variant[]): AsyncGenerator<Variant, void> {
  for (const variant of variants) {
    if (fairness && (await fairness.validityOf(variant)) < fairness.bar) continue;
    yield variant;
    return;
  }
}
