import { slips } from '../../attack/recipes';
import { searchSpace } from '../../attack/space';
import { defined } from '../../errors';
import { shareInterval, sum } from '../../numbers';
import { type Edit, isEdited, variantOf } from '../../text/edits';
import { Random } from '../../text/random';
import type { Case, Trials } from './trials';
import { slipsIn, type Variation } from './variations';

/** With fewer, half of them could show nothing. */
export const FEWEST_CASES = 10;
const FINALISTS = 3;
const SLIPS_A_CASE = 2;
/** The finalists, two of them together, and the prompt as it is, on half of the cases; then two of those on the rest. */
export const QUERIES_A_CASE = ((FINALISTS + 4) * (1 + SLIPS_A_CASE)) / 2;

/** The wording that did best on half of the cases, and how it does on the other half. */
export interface Sturdiest {
  title: string;
  edits: Edit[];
  /** The held-out cases, and their texts: each as it is, and with a typo, twice. */
  cases: number;
  texts: number;
  /** How many of those texts get the right answer. */
  before: number;
  after: number;
  /** Whether it gains on clearly more cases than it loses on. */
  isClear: boolean;
  /** It must gain, and on a model that may answer at random, clearly. */
  isOffered: boolean;
}

/** `tried` says whether each variation gets each of `cases` right. Undefined if none beats the prompt as it is. */
export async function sturdiestOf(
  template: string,
  cases: Case[],
  tried: { variation: Variation; rights: boolean[] }[],
  trials: Trials,
  seed: number,
): Promise<Sturdiest | undefined> {
  const shuffled = new Random(seed, 'held out').shuffled(cases);
  const heldOut = shuffled.splice(0, Math.floor(cases.length / 2));
  const searchScore = (rights: boolean[]) => sum(shuffled.map((each) => Number(rights[cases.indexOf(each)])));
  const finalists: Pick<Variation, 'title' | 'edits'>[] = tried
    .filter(({ variation }) => variation.edits.length > 0)
    .toSorted((a, b) => searchScore(b.rights) - searchScore(a.rights))
    .slice(0, FINALISTS)
    .map(({ variation }) => variation);
  const [first, ...rest] = finalists;
  const partner = rest.find(({ edits }) => !edits.some((edit) => isEdited(defined(first), edit)));
  if (first && partner)
    finalists.push({ title: `${first.title}; ${partner.title}`, edits: [...first.edits, ...partner.edits] });

  const textsOf = ({ example }: Case) => {
    const space = searchSpace(example, slips, {
      read: { start: 0, end: example.text.length },
      maxEdits: 1,
      seed,
    });
    return [
      [],
      ...slipsIn(space, 1)
        .slice(0, SLIPS_A_CASE)
        .map((edit) => [edit]),
    ].map((edits) => variantOf(example.text, edits).text);
  };
  /** How many texts of each case are answered rightly. */
  const rightsOn = (some: Case[], edits: Edit[]) =>
    Promise.all(
      some.map(async (each) => {
        const rights = textsOf(each).map((text) =>
          trials.isRightOn({ ...each.example, text }, defined(each.expected), {
            text: variantOf(template, edits).text,
          }),
        );
        return sum((await Promise.all(rights)).map(Number));
      }),
    );

  let best: (typeof finalists)[number] | undefined;
  let bestScore = sum(await rightsOn(shuffled, []));
  for (const finalist of finalists) {
    const score = sum(await rightsOn(shuffled, finalist.edits));
    if (score > bestScore) [best, bestScore] = [finalist, score];
  }
  if (!best) return undefined;
  const [before, after] = [await rightsOn(heldOut, []), await rightsOn(heldOut, best.edits)];
  const changes = after
    .map((right, index) => right - defined(before[index]))
    .filter((change) => change !== 0);
  const isClear =
    changes.length > 0 &&
    shareInterval(changes.filter((change) => change > 0).length, changes.length)[0] > 0.5;
  return {
    title: best.title,
    edits: variantOf(template, best.edits).edits,
    cases: heldOut.length,
    texts: heldOut.flatMap(textsOf).length,
    before: sum(before),
    after: sum(after),
    isClear,
    isOffered: sum(changes) > 0 && (isClear || !trials.model.isRandom),
  };
}
