import { defined } from '../../errors';
import { MASK } from '../../models/maskedModel';
import type { Scheduling } from '../../models/model';
import { addScaled, cosine, dot, mean, sum } from '../../numbers';
import { ownTurn } from '../../turns';
import type { TokenReading } from '../../runtime/fills';
import type { LanguageModels } from '../language';
import { tag } from '../tagger';
import type { Change } from './changes';
import { lexicalFeatures } from './lexicalFeatures';
import type { Features } from './network';

/** The words on each side that the sentence model reads. Any more would drown the change. */
const NEAR_WORDS = 5;

/** What is known of many replacements for the same words from one run of the masked model. */
export async function quickFeatures(
  models: LanguageModels,
  changes: Change[],
  scheduling: Scheduling,
): Promise<Features[]> {
  const [first] = changes;
  if (!first) return [];
  const [hidden, [oldPieces = [], ...newPieces], tagging] = await Promise.all([
    models.masked.read(first, MASK, scheduling),
    models.masked.piecesOf([first.before, ...changes.map(({ after }) => after)]),
    tag(first.left, first.before, first.right),
  ]);
  const fitOf = (pieces: number[]) => hidden.guess(pieces[0] ?? 0);
  await ownTurn();
  return changes.map((change, index) => {
    const pieces = defined(newPieces[index]);
    const isWhole = pieces.length === 1;
    return {
      ...lexicalFeatures(change, tagging, models.vectors),
      oldFit: fitOf(oldPieces),
      newFit: fitOf(pieces),
      wholeWordFit: isWhole ? fitOf(pieces) : 0,
      lostFit: isWhole && oldPieces.length === 1 ? Math.max(0, fitOf(oldPieces) - fitOf(pieces)) : 0,
      // A common word is likely anywhere. Its id, which goes by frequency, allows for that.
      oldId: Math.log(oldPieces[0] ?? 1),
      newId: Math.log(pieces[0] ?? 1),
      oldPieces: Math.log(oldPieces.length || 1),
      newPieces: Math.log(pieces.length || 1),
      isWhole,
    };
  });
}

/** What the models make of the changed text itself, which costs several runs for each change. */
export async function slowFeatures(
  models: LanguageModels,
  change: Change,
  scheduling: Scheduling,
): Promise<Features> {
  const { left, leftAfter, before, after, right } = change;
  const nearby = (start: string, words: string) =>
    start
      .split(' ')
      .slice(-NEAR_WORDS - 1)
      .join(' ') +
    words +
    right.split(' ', NEAR_WORDS + 1).join(' ');
  const [hidden, old, fresh, [oldWord, newWord, oldText, newText], oldTags, newTags] = await Promise.all([
    models.masked.read(change, MASK, scheduling),
    models.masked.read(change, before, scheduling),
    models.masked.read({ left: leftAfter, right }, after, scheduling),
    models.sentences.embed([before, after, nearby(left, before), nearby(leftAfter, after)], scheduling),
    tag(left, before, right),
    tag(leftAfter, after, right),
  ]);

  const likeness = (a: TokenReading[], b: TokenReading[], depth: 'middle' | 'last') =>
    cosine(pooled(a, depth), pooled(b, depth));
  const shiftOf = (side: 'left' | 'right', depth: 'middle' | 'last') =>
    Math.log(
      1e-4 +
        mean(
          old[side].map(
            (reading, index) => 1 - cosine(reading[depth], (fresh[side][index] ?? reading)[depth]),
          ),
        ),
    );
  return {
    oldDoubt: doubtOf(old.own),
    newDoubt: doubtOf(fresh.own),
    leftDoubt: doubtOf(fresh.left) - doubtOf(old.left),
    rightDoubt: doubtOf(fresh.right) - doubtOf(old.right),
    middleLikeness: likeness(old.own, fresh.own, 'middle'),
    lastLikeness: likeness(old.own, fresh.own, 'last'),
    oldExpectedness: likeness(hidden.own, old.own, 'last'),
    newExpectedness: likeness(hidden.own, fresh.own, 'last'),
    leftMiddleShift: shiftOf('left', 'middle'),
    leftLastShift: shiftOf('left', 'last'),
    rightMiddleShift: shiftOf('right', 'middle'),
    rightLastShift: shiftOf('right', 'last'),
    wordCosine: dot(defined(oldWord), defined(newWord)),
    textDistance: Math.log(1.001 - dot(defined(oldText), defined(newText))),
    keepsTag: oldTags.pos === newTags.pos,
    keepsForm: oldTags.form === newTags.form,
  };
}

/** The model nearly always expects a token that it can see, so its doubt shows only on a log scale. */
function doubtOf(readings: TokenReading[]): number {
  return Math.log(1e-4 - sum(readings.map(({ fit }) => fit)));
}

function pooled(readings: TokenReading[], depth: 'middle' | 'last'): Float32Array {
  const total = new Float32Array(readings[0]?.[depth].length ?? 0);
  for (const reading of readings) addScaled(total, reading[depth], 1);
  return total;
}
