// Constraints on meaning and grammar. Each goes by the original and the variant alone.
import { defined } from '../../errors';
import { slotAt } from '../../language/judge/changes';
import type { WordVectors } from '../../language/vectors/wordVectors';
import { addScaled, dot } from '../../numbers';
import type { Replacement } from '../../text/edits';
import type { Span } from '../../text/spans';
import { compoundsOf, lettersOf } from '../../text/words';
import type { Constraint, Proposer, Setting } from '../parts';
import { narrowed, slotIn, slotWithin } from './context';
import { dropsAt } from './fluency';
import { everyEdit, perSearch } from './memory';
import { similarityAround, wholeSimilarity } from './sentenceSimilarity';
import { entriesOf, vectorsOf } from './vectorEntries';
import { wordClassIn } from './wordClasses';

type Drops = ReturnType<typeof dropsAt>;

const textAt = ({ start, end }: Span, { subject }: Setting) => subject.text.slice(start, end);

/** Each new word is this close to a word that it replaces. Insertions, deletions and words without a vector pass. */
export function minWordSimilarity(cosine: number): Constraint {
  return everyEdit(async (edit, setting) => {
    const vectors = await vectorsOf(setting);
    const entriesIn = (words: string) =>
      compoundsOf(words)
        .map(({ text }) => entriesOf(text, vectors, setting))
        .filter((entries) => entries.length > 0);
    const olds = entriesIn(textAt(edit, setting)).flat();
    return (
      olds.length === 0 ||
      entriesIn(edit.replacement).every((entries) =>
        entries.some(({ vector }) => olds.some((old) => dot(old.vector, vector) >= cosine)),
      )
    );
  });
}

/** Each new word has the class of a word that it replaces. Unless strict, nouns and verbs may stand for each other. */
export function samePartOfSpeech({ isStrict }: { isStrict: boolean }): Constraint {
  return everyEdit(async (edit, setting) => {
    const slot = slotAt(setting.subject.text, edit);
    const classesIn = (words: string) =>
      Promise.all(
        compoundsOf(words).map((word) => wordClassIn(slotWithin(slot, words, word), word.text, isStrict)),
      );
    const olds = await classesIn(textAt(edit, setting));
    return olds.length === 0 || (await classesIn(edit.replacement)).every((name) => olds.includes(name));
  });
}

export interface SentenceLimit {
  cosine: number;
  /** Compares this many words around each edit, and not the whole text. */
  window?: number;
  /** Compares each edit alone with the original. It stands for TextAttack's comparing with the step before. */
  isPerEdit?: boolean;
}

/** By the sentence model. A text shorter than the window is compared whole. */
export function minSentenceSimilarity({ cosine, window, isPerEdit = false }: SentenceLimit): Constraint {
  const admits = async (edits: readonly Replacement[], setting: Setting) => {
    const similarities =
      window === undefined
        ? [wholeSimilarity(edits, setting)]
        : edits.map((edit) => similarityAround(edit, window, edits, setting));
    return (await Promise.all(similarities)).every((similarity) => similarity >= cosine);
  };
  return isPerEdit
    ? everyEdit((edit, setting) => admits([edit], setting))
    : { admits: ({ edits }, setting) => admits(edits, setting) };
}

/** The sum of a wording's word vectors, and how many there are. */
interface Thought {
  total: Float32Array;
  count: number;
}

/** On the squared distance between the two texts' mean word vectors. */
export function maxThoughtDistance(squared: number): Constraint {
  const thoughts = perSearch<Thought>();
  return {
    async admits({ edits }, setting) {
      const vectors = await vectorsOf(setting);
      const thought = (words: string) => thoughts(setting, words, () => thoughtOf(words, vectors, setting));
      const original = thought(setting.subject.text);
      const total = original.total.slice();
      let { count } = original;
      for (const edit of edits) {
        const [old, fresh] = [thought(textAt(edit, setting)), thought(edit.replacement)];
        addScaled(total, old.total, -1);
        addScaled(total, fresh.total, 1);
        count += fresh.count - old.count;
      }
      const difference = total.map(
        (value, index) =>
          value / Math.max(count, 1) - (original.total[index] ?? 0) / Math.max(original.count, 1),
      );
      return dot(difference, difference) <= squared;
    },
  };
}

function thoughtOf(words: string, vectors: WordVectors, setting: Setting): Thought {
  const entries = lettersOf(words).flatMap(({ text }) => entriesOf(text, vectors, setting)[0] ?? []);
  const total = new Float32Array(vectors.width);
  for (const { vector } of entries) addScaled(total, vector, 1);
  return { total, count: entries.length };
}

/** Each edit loses less than `drop` in log-probability. `window` is how many words around it the model reads. */
export function maxFluencyDrop({ drop, window }: { drop: number; window?: number }): Constraint {
  const places = perSearch<Drops>();
  const reach = Math.ceil((window ?? Infinity) / 2);
  return everyEdit(async (edit, setting) => {
    const dropOf = places(setting, `${edit.start} ${edit.end}`, () =>
      dropsAt(narrowed(slotAt(setting.subject.text, edit), reach, reach), textAt(edit, setting), setting),
    );
    return (await dropOf(edit.replacement)) < drop;
  });
}

/** The `count` of a proposer's edits that read best where `base` has them, best first. */
export function mostFluent(count: number, proposer: Proposer): Proposer {
  return async (word, base, setting) => {
    const proposals = await proposer(word, base, setting);
    const places = new Map<string, Drops>();
    const scored = await Promise.all(
      proposals.map(async (proposal) => {
        const key = `${proposal.start} ${proposal.end}`;
        if (!places.has(key))
          places.set(key, dropsAt(slotIn(base, proposal, setting), textAt(proposal, setting), setting));
        return { proposal, drop: await defined(places.get(key))(proposal.replacement) };
      }),
    );
    return scored
      .sort((a, b) => a.drop - b.drop)
      .slice(0, count)
      .map(({ proposal }) => proposal);
  };
}
