import { recipeNamed, slips } from '../../attack/recipes';
import { SUBSTITUTE_KINDS } from '../../attack/kinds';
import type { SearchSpace, Stage } from '../../attack/parts';
import { searchSpace, type Terms } from '../../attack/space';
import { defined } from '../../errors';
import { isEnglish } from '../../language/dictionary';
import type { Language } from '../../language/language';
import type { Model, Scheduling, Subject } from '../../models/model';
import { conversationOf, type Rewording } from '../../models/prompts/conversation';
import { labelIn } from '../../models/prompts/replies';
import { describeEdits, type Edit, variantOf } from '../../text/edits';
import { protectedSpansOf } from '../../text/protectedSpans';
import { spansOf } from '../../text/spans';
import { formatsOf } from './formats';
import { turnChangesOf } from './turns';

/** The `field` of an edit to a prompt's own text. */
const FIELD = 'prompt';
/** What other tools fill in or follow: `#file:a.md`, a link's target, `$name` and `%s`. */
const REFERENCES = /#\w+:\S+|\]\([^)\s]*\)|\$\w+|%(?:\(\w+\))?[sd]\b/g;
/** A form that the reply must keep: a JSON key, or a field before its placeholder. */
const VERBATIM = /"[^"\n]{1,40}"(?=\s*:)|\b\w{1,30}: *(?:<[^<>\n]{1,40}>|\[[^[\]\n]{1,40}\])/g;
const SUBSTITUTES_A_WORD = 2;
const SLIPS_A_WORD = 2;
const WORDING_SHARE = 0.3;
const MAX_WORDINGS = 40;

/** A format or a wording means the same. A typo is a slip, and a change of turns ought to matter. */
export type Group = 'format' | 'wording' | 'typo' | 'turns';

export interface Variation {
  group: Group;
  kind: string;
  title: string;
  /** Of the template. There are none where whole turns are moved. */
  edits: Edit[];
  rewording: Rewording;
}

export interface VariationOptions extends Terms, Scheduling {
  language?: Language;
  seed?: number;
}

/**
 * Up to `count` changes to the model's prompt, in lists. Wordings come last, since they wait for the helper models.
 * `sample` is one of its cases.
 */
export async function* variationsOf(
  model: Model,
  sample: Subject,
  count: number,
  options: VariationOptions,
): AsyncGenerator<Variation[]> {
  const prompted = defined(model.prompted);
  const { text } = prompted.prompt;
  const syntax = [...prompted.prompt.syntax, ...spansOf(text, REFERENCES)];
  const { language, seed = 0, without = [] } = options;
  // A reply repeats these as the prompt spells them.
  const asserted = (sample.checks ?? [])
    .flatMap(({ value = [] }) => value)
    .flatMap((value) => [value, value.replace(/:.*/s, '')]);
  const protectedWords = [...(options.protectedWords ?? []), ...model.labels, ...asserted];
  const spaceOf = (stage: Stage) =>
    searchSpace({ text, field: FIELD, entities: [...syntax, ...spansOf(text, VERBATIM)] }, stage, {
      ...{ ...options, protectedWords, seed },
      read: { start: 0, end: text.length },
      maxEdits: 1,
    });
  const edited = (group: Group, edits: Edit[], title = describeEdits(text, edits)): Variation => ({
    ...{ group, title },
    kind: defined(edits[0]).kind,
    edits: variantOf(text, edits).edits,
    rewording: { text: variantOf(text, edits).text },
  });

  const formats = formatsOf({
    text,
    syntax,
    fixed: [...protectedSpansOf(text, protectedWords), ...spansOf(text, VERBATIM)],
    labels: model.labels,
  }).map(({ kind, title, changes }) =>
    edited(
      'format',
      changes.map((change) => ({ ...change, kind, field: FIELD })),
      title,
    ),
  );
  const messages = conversationOf(prompted, sample.text, sample);
  const areExamples = messages.every(
    ({ role, content }) => role !== 'assistant' || labelIn(content, model.labels),
  );
  const turns = turnChangesOf(messages, areExamples).map(({ turns: change, ...named }): Variation => ({
    ...named,
    group: named.kind === 'example-order' ? 'format' : 'turns',
    edits: [],
    rewording: { turns: change },
  }));
  const typos = slipsIn(spaceOf(slips), SLIPS_A_WORD).map((edit) => edited('typo', [edit]));

  // A change of spacing can run into a role's mark, or come to nothing once the template is rendered.
  const seen = new Set([JSON.stringify(messages)]);
  const isSound = ({ rewording, kind }: Variation) => {
    const changed = conversationOf(prompted, sample.text, sample, rewording);
    const keepsRoles =
      !!rewording.turns || changed.map(({ role }) => role).join() === messages.map(({ role }) => role).join();
    return keepsRoles && !without.includes(kind) && seen.size < seen.add(JSON.stringify(changed)).size;
  };
  const mayReword =
    !!language && isEnglish(text) && !SUBSTITUTE_KINDS.every((kind) => without.includes(kind));
  const groups = [typos, formats, turns].map((group) => group.slice(0, count).filter(isSound));
  const quick = interleaved(groups).slice(0, Math.ceil(count * (mayReword ? 1 - WORDING_SHARE : 1)));
  yield quick;
  if (!mayReword) return;
  const room = Math.min(count - quick.length, MAX_WORDINGS);
  const substitutes = await substitutesIn(spaceOf(defined(recipeNamed('wording').stages[0])), text, room);
  yield substitutes
    .map((edit) => edited('wording', [edit]))
    .filter(isSound)
    .slice(0, room);
}

/** Each word's first slip comes before any word's second. */
export function slipsIn(space: SearchSpace, each: number): Edit[] {
  const { random, words } = space;
  return interleaved(
    random.shuffled(words).map((word) => random.shuffled(space.editsOf(word)).slice(0, each)),
  );
}

async function substitutesIn(space: SearchSpace, text: string, wanted: number): Promise<Edit[]> {
  const fairness = defined(space.fairness);
  const lists: Edit[][] = [];
  for (const word of space.random.shuffled(space.words.filter((each) => space.hasSubstitutes(each)))) {
    const promising = (await space.substitutesOf(word)).slice(0, 2 * SUBSTITUTES_A_WORD);
    const validities = await Promise.all(
      promising.map((edit) => fairness.validityOf(variantOf(text, [edit]))),
    );
    const fair = promising.filter((_, index) => defined(validities[index]) >= fairness.bar);
    if (fair.length > 0 && lists.push(fair.slice(0, SUBSTITUTES_A_WORD)) >= wanted) break;
  }
  return interleaved(lists);
}

function interleaved<T>(lists: T[][]): T[] {
  return lists
    .flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}
