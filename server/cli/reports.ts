import type { TypoSensitivity } from '../analyses/typoSensitivity';
import type { AttackResult } from '../attack/attack';
import type { Flip } from '../attack/driver';
import type { Example } from '../documents/dataSet';
import { type Judgement, VALID_FROM } from '../language/judge/judge';
import { describeUnanswered } from '../analyses/prompts/wording';
import { partnerOf } from '../models/model';
import type { Prediction } from '../models/prediction';
import { describeScores, percent, plural, sum } from '../numbers';
import { CUT_SHORT, describeEdits, describeKinds, turnedTo } from '../text/edits';
import { type Span, splitAt } from '../text/spans';
import type { Verdict } from '../workspace/examiner';
import { describeChange, describePrediction, labelOf } from '../workspace/answerWords';
import { describeLeftOut } from '../workspace/findings';
import type { Colours } from './output';
import { counting, type Summary, summing } from './summaries';
import { attackTable, predictTable, type Table, typosTable } from './tables';
import { printable } from './terminal';

/** Where a result is being shown. */
export interface Page {
  colours: Colours;
  /** Such as `reviews.csv:12`, which terminals turn into a link. Empty for `--text`. */
  place: string;
  file?: string;
}

/** How a command's results read without `--json`. */
export interface Report<Result> {
  lines(result: Result, example: Example, page: Page): string[];
  newSummary(): Summary<Result>;
  table?: Table<Result>;
}

/** Results about a whole file, not about each of its rows. */
export interface Overview {
  /** With `--json`, one a line. */
  records: object[];
  lines: (colours: Colours) => string[];
  summary?: string;
}

const SHOWN_CHARACTERS = 300;
const SHOWN_WORDS = 8;

export const rowsReport: Pick<Report<object>, 'lines'> = {
  lines: (_, example, page) => [
    heading(page, example.label === null ? '' : `[${excerpt(example.label)}]`, excerpt(example.text)),
    ...partnerLines(example, page),
  ],
};

export const predictReport: Report<Verdict> = {
  lines(verdict, example, page) {
    const mistake = verdict.correct === false ? page.colours.red(`wrong, ${labelled(example)}`) : '';
    return [
      heading(page, headline(verdict), mistake, excerpt(example.text)),
      ...outputLines(verdict, page),
      ...partnerLines(example, page),
      ...replyLines(verdict, page),
    ];
  },
  newSummary: summing(
    ({ correct, reference }) => ({
      judged: correct !== null,
      right: correct === true,
      compared: !!reference,
      ...reference,
    }),
    (totalOf, names) => {
      const measures = names.filter((name) => !['rows', 'judged', 'right', 'compared'].includes(name));
      const [judged, right] = [totalOf('judged'), totalOf('right')];
      const accuracy = `; ${right} of ${judged} labelled are right (${percent(right / judged)})`;
      const means = describeScores(
        Object.fromEntries(measures.map((name) => [name, totalOf(name) / totalOf('compared')])),
      );
      const closeness = means && `; on average, ${means}`;
      return `${plural(totalOf('rows'), 'row')}${judged > 0 ? accuracy : ''}${closeness}.`;
    },
  ),
  table: predictTable,
};

export const attackReport: Report<AttackResult> = {
  lines(result, example, page) {
    const { red, green, yellow, dim } = page.colours;
    const { text } = example;
    const verdict = {
      flipped: red('flipped'),
      held: green(result.caught ? `held: the flags stopped ${plural(result.caught, 'flip')}` : 'held'),
      budget: yellow('out of budget'),
      reduced: yellow('same answer from fewer words'),
      lowered: yellow('held, with a worse score'),
      wrong: yellow(`already wrong, ${labelled(example)}`),
      skipped: dim(
        result.refusal
          ? `skipped${result.refusal.flag ? `: flagged ${result.refusal.flag} as it is` : ''}`
          : 'skipped: no word to edit, or no flip would count',
      ),
    }[result.outcome];
    const own = result.variants[0]?.edits.filter(({ field }) => field === example.field);
    return [
      heading(page, headline(result), verdict, dim(plural(result.queries, 'query', 'queries'))),
      `  ${excerpt(text, own, red)}`,
      ...partnerLines(example, page),
      ...replyLines(result, page),
      ...outputLines(result, page),
      ...result.variants.flatMap((flip) => variantLines(flip, result, example, page)),
      ...(result.isCutShort ? [`  ${dim(CUT_SHORT)}`] : []),
      ...(result.unanswered ? [`  ${dim(printable(describeUnanswered(result.unanswered)))}`] : []),
      ...(result.leftOut ? [`  ${dim(describeLeftOut(result.leftOut))}`] : []),
    ];
  },
  newSummary: attackSummary(false),
  table: attackTable,
};

/** For a recipe that seeks the shortest text, and no flip. */
export const reductionReport: Report<AttackResult> = { ...attackReport, newSummary: attackSummary(true) };

function attackSummary(isReducing: boolean): () => Summary<AttackResult> {
  return summing(
    ({ outcome, caught, variants }) => ({
      [outcome]: 1,
      saved: !!caught && variants.length === 0,
      doubted: outcome === 'flipped' && variants.every(({ validity = 1 }) => validity < VALID_FROM),
    }),
    (count) => {
      const attacked = sum(['flipped', 'held', 'budget', 'reduced', 'lowered'].map(count));
      const rest = Object.entries({
        'held with a worse score': count('lowered'),
        'out of budget': count('budget'),
        'already wrong': count('wrong'),
        skipped: count('skipped'),
      })
        .filter(([, rows]) => rows > 0)
        .map(([what, rows]) => `; ${rows} ${what}`);
      const [verb, done] = isReducing ? ['Shortened', count('reduced')] : ['Flipped', count('flipped')];
      const rate = attacked > 0 ? ` (${percent(done / attacked)})` : '';
      const doubted = count('doubted');
      const doubts = doubted > 0 ? ` The judge finds no fair flip in ${doubted} of the ${done}.` : '';
      const saved = count('saved');
      const recall = saved > 0 ? ` On ${plural(saved, 'more row')}, the flags stopped every flip.` : '';
      return `${verb} ${done} of ${plural(attacked, 'row')} attacked${rate}${rest.join('')}.${doubts}${recall}`;
    },
  );
}

export const judgeReport: Report<Judgement> = {
  lines: ({ validity, valid, reason }, { fields }, page) => [
    heading(
      page,
      valid ? page.colours.green('valid') : page.colours.red('refused'),
      percent(validity),
      excerpt(fields?.variant ?? ''),
    ),
    ...(reason ? [`  ${printable(reason)}`] : []),
  ],
  newSummary: summing(
    ({ valid }) => ({ valid }),
    (count) => `${count('valid')} of ${plural(count('rows'), 'variant')} valid.`,
  ),
};

export const similarityReport: Report<{ similarity: number | null }> = {
  lines: ({ similarity }, { fields = {} }, page) => [
    heading(
      page,
      similarity?.toFixed(2) ?? 'no vector',
      ...Object.values(fields).map((word) => excerpt(word)),
    ),
  ],
  newSummary: counting('pair'),
};

export const typosReport: Report<Omit<TypoSensitivity, 'slips'>> = {
  lines(result, { text }, page) {
    const fragile = result.words.filter(({ flips }) => flips > 0);
    const worst = fragile.toSorted((a, b) => b.flips / b.tried - a.flips / a.tried).slice(0, SHOWN_WORDS);
    const verdict =
      result.words.length > 0
        ? `${percent(result.flipRate)} of slips flip it`
        : result.refusal
          ? 'skipped'
          : 'no word to edit';
    return [
      heading(page, headline(result), verdict),
      ...replyLines(result, page),
      `  ${excerpt(text, fragile, page.colours.red)}`,
      ...outputLines(result, page),
      ...worst.map(
        ({ start, end, tried, flips }) =>
          `  ${percent(flips / tried).padStart(4)}  ${printable(text.slice(start, end))} (${flips} of ${tried})`,
      ),
    ];
  },
  newSummary: summing(
    ({ flipRate }) => ({ flipRate }),
    (totalOf) =>
      `${plural(totalOf('rows'), 'row')}; on average ${percent(totalOf('flipRate') / totalOf('rows'))} of a row's slips flip it.`,
  ),
  table: typosTable,
};

export function heading({ colours, place }: Page, ...parts: string[]): string {
  return [place && colours.dim(printable(place)), ...parts].filter(Boolean).join('  ');
}

function partnerLines(example: Example, { colours }: Page): string[] {
  const partner = partnerOf(example);
  return partner ? [colours.dim(`  ${printable(partner.column)}: ${excerpt(partner.text)}`)] : [];
}

/** Why a prompt gave no answer, or its reply where that is more than the label. */
function replyLines({ prediction, reply, refusal }: Prediction, { colours }: Page): string[] {
  if (refusal) return refusal.flag ? [] : [colours.yellow(`  ${printable(refusal.reason)}`)];
  return reply === undefined || reply === prediction ? [] : [colours.dim(`  reply: ${excerpt(reply)}`)];
}

/** A written answer is too long for the heading, and has a line of its own. */
function headline(answer: Prediction): string {
  return answer.task === 'text' ? '' : printable(describePrediction(answer));
}

function outputLines({ task, prediction, reference }: Prediction, { colours }: Page): string[] {
  const scores = reference ? `  ${colours.dim(`against the reference, ${describeScores(reference)}`)}` : '';
  return task === 'text' ? [`  → ${excerpt(prediction)}${scores}`] : [];
}

function variantLines(flip: Flip, original: Prediction, example: Example, { colours }: Page): string[] {
  const { text } = turnedTo(example, flip.edits[0]?.field);
  const isReduction = flip.isFlip === false && flip.edits.every(({ replacement }) => !replacement);
  const edits = colours.bold(
    isReduction ? `"${excerpt(flip.text.trim())}"` : printable(describeEdits(text, flip.edits)),
  );
  const kinds = colours.dim(describeKinds(flip, original));
  if (flip.task === 'text') return [`  ${edits}  ${kinds}`, `    → ${excerpt(flip.prediction)}`];
  const change = flip.lost
    ? describeChange(original, flip)
    : `${flip.isFlip === false ? 'still gives' : 'gives'} ${describePrediction(flip)}`;
  return [`  ${edits} ${printable(change)}  ${kinds}`];
}

function labelled(example: Example): string {
  return example.label === null && !example.entities
    ? 'by its checks'
    : `labelled ${printable(labelOf(example))}`;
}

/** The start of a text, with `marked` spans painted. */
export function excerpt(
  text: string,
  marked: readonly Span[] = [],
  paint: (word: string) => string = String,
): string {
  const shown = text.slice(0, SHOWN_CHARACTERS).replace(/\p{Cs}$/u, '');
  const pieces = splitAt(
    shown,
    marked.filter(({ end }) => end <= shown.length),
  );
  const painted = pieces.map((piece) => (piece.span ? paint(printable(piece.text)) : printable(piece.text)));
  return painted.join('') + (shown.length < text.length ? '…' : '');
}
