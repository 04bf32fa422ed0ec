import { memoised } from '../collections';
import { badInput, defined } from '../errors';
import { judge } from '../language/judge/judge';
import { judgeParaphrase } from '../language/judge/paraphrase';
import type { Language } from '../language/language';
import { paraphrasesOf } from '../language/paraphrases';
import { replaceableAt, type SubstituteOptions, substitutesAt } from '../language/substitutes';
import { tongueOf } from '../language/tongues';
import { isTaskOutput, type Model, type ModelOutput, type Subject } from '../models/model';
import { predictionOf } from '../models/prediction';
import type { ModelSource } from '../models/source';
import { type Edit, isEdited, type Variant, variantOf } from '../text/edits';
import { passagesOf } from '../text/passages';
import { protectedSpansOf } from '../text/protectedSpans';
import { Random } from '../text/random';
import { contains, overlaps, type Span } from '../text/spans';
import { makesOneOf, type Swap } from '../text/swaps';
import type { Word } from '../text/words';
import { PARAPHRASE } from './kinds';
import type { Proposal, SearchSpace, Setting, Stage } from './parts';
import { spansToKeep } from './taskGoals';

/** A run of characters longer than this is data, not a word, and would have a candidate for each. */
const MAX_EDITED_LENGTH = 100;
/** A substitute that promises less seldom passes the judge. */
const MIN_PROMISE = 0.58;
/** About what the judge gives an edit that is not a substitute. */
const USUAL_PROMISE = 0.95;

/** What a user rules out. */
export interface Terms {
  /** Words and phrases that are never edited, in any case. */
  protectedWords?: readonly string[];
  /** Kinds of edit to leave out. */
  without?: readonly string[];
  /** Pairs of wordings that are never exchanged, either way, because they do not mean the same. */
  notSame?: readonly Swap[];
}

export interface SpaceOptions extends Terms, SubstituteOptions {
  /** The part of the text that the model reads. */
  read: Span;
  maxEdits: number;
  seed: number;
  language?: Language;
  /** The model under attack, for the parts that consult it. */
  model?: Model;
  target?: Setting['target'];
  /** A generative model to ask for paraphrases, in place of translating. */
  paraphraser?: ModelSource;
  /** Told why it gave none. */
  onNoAnswer?: (reason: string) => void;
  /** What the model says of the text. The spans that it marks are not edited. */
  output?: ModelOutput;
}

/** The variants of `subject` that `stage` allows. */
export function searchSpace(subject: Subject, stage: Stage, options: SpaceOptions): SearchSpace {
  const { text, field, entities = [] } = subject;
  const { read, seed, language, without = [], protectedWords, output } = options;
  const { transformations = [], proposers = [], rewrites = [], constraints, minValidity } = stage;
  const random = new Random(seed, text);
  const allWords = stage.split(text);
  const maxEdits = Math.min(
    options.maxEdits,
    ...constraints.map((constraint) => constraint.mostEdits?.(allWords.length) ?? Infinity),
  );
  const setting = settingOf(subject, allWords, random, options);
  const protectedSpans = [
    ...protectedSpansOf(text, protectedWords),
    ...entities,
    ...(output ? spansToKeep(output, subject) : []),
  ];
  const tongue = tongueOf(text);
  // The judge knows how English readers cope with typos, and nothing of others'.
  const isJudged = minValidity !== undefined && (tongue === 'english' || transformations.length === 0);
  const isOpen = (span: Span) =>
    contains(read, span) && !protectedSpans.some((other) => overlaps(other, span));
  const isEditable = (word: Word) =>
    isOpen(word) &&
    word.text.length <= MAX_EDITED_LENGTH &&
    constraints.every((constraint) => constraint.allowsWord?.(word) ?? true);
  const editOf = ({ start, end, replacement, kind }: Proposal): Edit => ({
    field,
    start,
    end,
    replacement,
    kind,
  });
  const isNotSame = makesOneOf(options.notSame ?? [], text);
  const isRuledOut = (proposal: Proposal) => without.includes(proposal.kind) || isNotSame(proposal);
  /** Each different edit once, under the first kind that made it. */
  const allowed = (proposals: Proposal[]) => {
    const edits = new Map<string, Edit>();
    for (const proposal of proposals) {
      const { start, end, replacement } = proposal;
      const key = keyOf(proposal);
      if (!isRuledOut(proposal) && replacement !== text.slice(start, end) && !edits.has(key))
        edits.set(key, editOf(proposal));
    }
    return [...edits.values()];
  };
  const replaceable = (word: Word) =>
    stage.substitutes && language ? replaceableAt(text, word).filter(isOpen) : [];
  const promises = new Map<string, number>();
  const judgementOf = memoised((variant) =>
    (stage.paraphrases ? judgeParaphrase : judge)(language, text, variant, options),
  );
  const excerpt = ({ start, end, replacement }: Edit) => {
    const from = allWords.findLast((word) => word.end <= start)?.start ?? start;
    const to = allWords.find((word) => word.start >= end)?.end ?? end;
    return { text: text.slice(from, start) + replacement + text.slice(end, to), edits: [], isProbe: true };
  };

  const words = allWords.filter(isEditable);
  const editable = new Set(words);
  const kept = allWords.filter((word) => !editable.has(word));
  const mayTouch = (span: Span) => isOpen(span) && !kept.some((word) => overlaps(word, span));
  const passesCheaply = (variant: Variant) =>
    constraints.every((constraint) => constraint.allowsVariant?.(variant, text) ?? true);
  const verdicts = new Map<string, Promise<boolean>>();
  /** One constraint after another, so that a later one is spared what an earlier one refuses. */
  const isAdmitted = (variant: Variant) => {
    const ask = async () => {
      for (const constraint of constraints)
        if (constraint.admits && !(await constraint.admits(variant, setting))) return false;
      return true;
    };
    const key = variant.edits.map(keyOf).join('\n');
    return verdicts.get(key) ?? defined(verdicts.set(key, ask()).get(key));
  };

  const transformed = (word: Word) =>
    transformations
      .flatMap((transform) => transform(word.text, random, tongue))
      .map((change) => ({ ...word, ...change }));
  /** For each edit of an edit, how many of that word it makes. */
  const depths = new WeakMap<Edit, number>();
  /** The edit that a further one of `word` would take the place of. */
  const revisableAt = (word: Span, base: Variant) =>
    base.edits.find(
      (edit) =>
        edit.start === word.start &&
        edit.end === word.end &&
        (depths.get(edit) ?? 1) < (stage.editsPerWord ?? 1) &&
        edit.replacement.length <= MAX_EDITED_LENGTH,
    );
  const leaving = (base: Variant, edit: Edit | undefined) =>
    edit
      ? variantOf(
          text,
          base.edits.filter((other) => other !== edit),
        )
      : base;
  const editsAt = async (word: Word, base: Variant) => {
    setting.signal?.throwIfAborted();
    const earlier = revisableAt(word, base);
    const rest = leaving(base, earlier);
    if (rest.edits.length >= maxEdits || isEdited(rest, word)) return [];
    const current = earlier ? { ...word, text: earlier.replacement } : word;
    const own = transformed(current);
    const proposed = await Promise.all(proposers.map((propose) => propose(current, rest, setting)));
    const edits = allowed([...own, ...proposed.flat().filter(mayTouch)]).filter(
      (edit) => !isEdited(rest, edit),
    );
    if (earlier) for (const edit of edits) depths.set(edit, (depths.get(earlier) ?? 1) + 1);
    return edits;
  };

  return {
    words,
    passages: passagesOf(text),
    maxEdits,
    random,
    setting,
    isCheap: proposers.length === 0 && constraints.every((constraint) => !constraint.admits),
    editsOf: (word) => allowed(transformed(word)),
    editsAt,
    async variantsAt(word, base) {
      const others = leaving(base, revisableAt(word, base)).edits;
      const variants = (await editsAt(word, base))
        .map((edit) => variantOf(text, [...others, edit]))
        .filter(passesCheaply);
      const areAdmitted = await Promise.all(variants.map(isAdmitted));
      return variants.filter((_, index) => areAdmitted[index]);
    },
    async assemble(edits) {
      if (edits.length > maxEdits) return undefined;
      const variant = variantOf(text, edits);
      const isLawful = variant.edits.every(
        (edit, index, all) =>
          mayTouch(edit) &&
          !isRuledOut(edit) &&
          !isEdited({ edits: all.slice(Math.max(0, index - 1), index) }, edit),
      );
      return isLawful && passesCheaply(variant) && (await isAdmitted(variant)) ? variant : undefined;
    },
    async rewrites() {
      const scene = { subject, random, prediction: output ? predictionOf({}, output).prediction : '' };
      const proposals = rewrites
        .filter(({ kind }) => !without.includes(kind))
        .map(async (rewrite) =>
          (await rewrite.propose(text, scene)).map((change) => ({ ...change, kind: rewrite.kind })),
        );
      return allowed((await Promise.all(proposals)).flat().filter(isOpen));
    },
    async paraphrases() {
      if (!language || without.includes(PARAPHRASE)) return [];
      return (await paraphrasesOf(language, text, { ...options, random, protectedSpans }))
        .map((changes) => changes.map((change) => editOf({ ...change, kind: PARAPHRASE })))
        .filter(
          (edits) => edits.length <= maxEdits && edits.every((edit) => isOpen(edit) && !isRuledOut(edit)),
        )
        .map((edits) => variantOf(text, edits));
    },
    hasSubstitutes: (word) => replaceable(word).length > 0,
    async substitutesOf(word) {
      if (proposers.length > 0) return editsAt(word, { text, edits: [] });
      const lists = await Promise.all(
        replaceable(word).map((span) => substitutesAt(defined(language), text, span, options)),
      );
      const promising = lists
        .flat()
        .filter((substitute) => substitute.promise >= MIN_PROMISE && isOpen(substitute));
      for (const substitute of promising) promises.set(keyOf(substitute), substitute.promise);
      return allowed(promising.sort((a, b) => b.promise - a.promise));
    },
    fairness: !isJudged
      ? undefined
      : {
          bar: minValidity,
          validityOf: async (variant) => (await judgementOf(variant.text)).validity,
          promiseOf: ({ edits }) =>
            edits.reduce((product, edit) => product * (promises.get(keyOf(edit)) ?? USUAL_PROMISE), 1),
        },
    extend(base, edits) {
      if (base.edits.length >= maxEdits) return [];
      return edits
        .filter((edit) => !isEdited(base, edit))
        .map((edit) => variantOf(text, [...base.edits, edit]))
        .filter(passesCheaply);
    },
    probe: (spans, replacement) => ({
      ...variantOf(
        text,
        spans.map((span) => editOf({ ...span, replacement, kind: 'probe' })),
      ),
      isProbe: true,
    }),
    excerpt: output && isTaskOutput(output) ? undefined : excerpt,
  };
}

function settingOf(subject: Subject, words: Word[], random: Random, options: SpaceOptions): Setting {
  const { model, language, target, vectors, priority, signal } = options;
  const setting: Partial<Setting> = { subject, words, random, target, vectors, priority, signal };
  // Most parts need neither, so only a part that reaches for a missing one fails.
  for (const [name, value] of Object.entries({ model, language })) {
    const get = () => {
      if (!value) throw badInput(`A part of this recipe needs the option "${name}". Pass it.`);
      return value;
    };
    Object.defineProperty(setting, name, { get, enumerable: !!value });
  }
  return setting as Setting;
}

function keyOf({ start, end, replacement }: Proposal): string {
  return `${start} ${end} ${replacement}`;
}
