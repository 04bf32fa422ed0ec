// The slow parts of the report.
import type { Corpus } from '../analyses/corpus/corpus';
import { describeDrift, driftBetween } from '../analyses/drift';
import { giveawaysIn } from '../analyses/giveaways';
import { hardNegativesOfLabel, hasNegatives } from '../analyses/hardNegatives';
import { RowMap } from '../analyses/map';
import { slicesOf } from '../analyses/slices';
import { defined } from '../errors';
import type { Scheduling } from '../models/model';
import { excerptOf, openingOf, shortName } from '../text/excerpts';
import type { AuditChoices, AuditContents, AuditPart, PartState, RowLink } from './reportContents';
import { compareLabels, rangesOf } from './reportGroups';
import { type ReportRow, shownFlagsOf } from './reportRow';
import { reportedRules, type RuleBasis } from './reportRules';

const MOST = { negatives: 6, slices: 20, giveaways: 30, driftLabels: 20 };

export type Waiting = Pick<PartState<never>, 'remedy'> & { note: string };

/** A file under audit. A place is an index in its corpus's examples. */
export interface Audited {
  corpus: Corpus;
  choices: AuditChoices;
  scheduling: Scheduling;
  /** By place. Undefined for a row that is not predicted. */
  results: () => (Pick<ReportRow, 'check' | 'findings' | 'flags'> | undefined)[];
  rowAt: (place: number) => Pick<ReportRow, 'row' | 'line' | 'text'>;
  /** The rows to look for drift from. */
  other: () => Promise<Corpus | undefined>;
  /** What rules are found from, or why they are not looked for. */
  rules: () => Waiting | RuleBasis;
  /** Why a part cannot yet have the sentence model, with the rows' answers or their index, if it cannot. */
  until: (need: 'downloaded' | 'answered' | 'indexed') => Waiting | undefined;
}

/** It is quick to make. `inputs` are what the result depends on, besides the file's rows. */
export type Plan<Content> = Waiting | { inputs?: unknown; work: () => Promise<Content> };

const maps = new WeakMap<Corpus, RowMap>();

export const PLANS: {
  [Part in AuditPart]: (context: Audited) => Plan<AuditContents[Part]> | Promise<Plan<AuditContents[Part]>>;
} = {
  rules(context) {
    const basis = context.rules();
    if ('note' in basis) return basis;
    const { model, rows, options } = basis;
    const flips = rows.map(({ subject, flips }) => [subject.row, flips.map(({ edits }) => edits)]);
    const inputs = [model.cacheKey, flips, options.protectedWords, options.notSame, !options.language];
    return { inputs, work: () => reportedRules(basis) };
  },

  map(context) {
    const waiting = context.until('indexed');
    if (waiting) return waiting;
    const { corpus, scheduling } = context;
    const results = context.results();
    const flagged = new Map(
      results.flatMap((result, place) => {
        const flags = result ? shownFlagsOf(result) : [];
        return flags.length > 0 ? [[place, flags.map(({ name }) => name)] as const] : [];
      }),
    );
    const areRanges = results.some((result) => result?.check.verdict.value !== undefined);
    const work = async () => {
      // Rows with one text share a point, which stands for the first of them with a flag.
      const rows = Array.from(corpus.distinct.values(), ({ key, copies }) => {
        const all = copies.flatMap(({ label, places }) => places.map((place) => ({ key, label, place })));
        return all.find(({ place }) => flagged.has(place)) ?? defined(all[0]);
      });
      const map = maps.get(corpus) ?? new RowMap(corpus);
      maps.set(corpus, map);
      const singledOut = new Set(rows.flatMap(({ key, place }) => (flagged.has(place) ? key : [])));
      const positions = await map.positions(singledOut, scheduling);
      const nameOf = areRanges ? rangesOf(rows.map(({ label = '' }) => label)) : shortName;
      const shown = rows.filter(({ key }) => positions.has(key));
      const labels = [...new Set(shown.flatMap(({ label }) => (label ? nameOf(label) : [])))];
      const placesOfLabels = new Map(labels.sort(compareLabels).map((name, place) => [name, place]));
      const points = shown.map(({ key, label, place }) => ({
        ...defined(positions.get(key)),
        ...linkTo(place, context),
        label: label ? placesOfLabels.get(nameOf(label)) : undefined,
        flags: flagged.get(place),
      }));
      return {
        points,
        labels,
        areRanges,
        hasNegatives: !areRanges && hasNegatives(corpus),
        texts: rows.length,
      };
    };
    return { inputs: [[...flagged], areRanges], work };
  },

  negatives(context) {
    const { corpus, choices, scheduling } = context;
    const { label: chosen } = choices;
    if (chosen === undefined) return { note: 'No label is chosen.' };
    const work = async () => {
      const label = [...corpus.distinct.values()].find(
        ({ label = '' }) => shortName(label) === chosen,
      )?.label;
      const found = await hardNegativesOfLabel(corpus, label ?? chosen, {
        ...scheduling,
        count: MOST.negatives,
      });
      return found.map(({ index, label, similarity, nearestTo }) => ({
        ...linkTo(index, context),
        label: shortName(label ?? ''),
        similarity,
        nearestTo: excerptOf(nearestTo, []).text,
      }));
    };
    return context.until('indexed') ?? { inputs: chosen, work };
  },

  slices(context) {
    const { corpus, scheduling } = context;
    const waiting = context.until('answered');
    if (waiting) return waiting;
    const isWrong = context.results().map((result) => {
      const correct = result?.check.verdict.correct ?? undefined;
      return correct === undefined ? undefined : !correct;
    });
    if (isWrong.every((each) => each === undefined))
      return { note: 'No row has a label that the model knows.' };
    if (!isWrong.includes(true)) return { note: 'The model gets no row wrong.' };
    const work = async () =>
      (await slicesOf(corpus, isWrong, scheduling))
        .filter(({ wrong }) => wrong > 0)
        .slice(0, MOST.slices)
        .map(({ words, rows, wrong, errorRate, lowestErrorRate, standsOut, examples }) => ({
          ...{ rows, wrong, errorRate, lowestErrorRate, standsOut },
          words: words.map(shortName),
          examples: examples.map(({ place, isWrong }) => ({ ...linkTo(place, context), isWrong })),
        }));
    return { inputs: isWrong, work };
  },

  giveaways: ({ corpus, scheduling }) => ({
    work: async () =>
      (await giveawaysIn(corpus, { ...scheduling, count: MOST.giveaways })).map((giveaway) => ({
        ...giveaway,
        word: shortName(giveaway.word),
        label: shortName(giveaway.label),
      })),
  }),

  async drift(context) {
    const { corpus, choices, scheduling } = context;
    const other = await context.other();
    if (!other) return { note: 'This file has no reference to be compared with.' };
    const names: [string, string] = [other.rows.name, corpus.rows.name];
    // Such as v1/train.csv and v2/train.csv.
    if (names[0] === names[1]) names[0] = `the other ${names[0]}`;
    const work = async () => {
      const drift = await driftBetween(other, corpus, scheduling);
      return {
        ...drift,
        words: drift.words.map((shift) => ({ ...shift, word: shortName(shift.word) })),
        labels: drift.labels
          .slice(0, MOST.driftLabels)
          .map((shift) => ({ ...shift, label: shortName(shift.label) })),
        names,
        description: describeDrift(drift, names),
      };
    };
    const waiting = context.until(choices.comparedWith ? 'downloaded' : 'indexed');
    return waiting ?? { inputs: [names, other.fingerprint], work };
  },
};

function linkTo(place: number, { rowAt }: Audited): RowLink {
  const { row, line, text } = rowAt(place);
  const opening = openingOf(text);
  return { row, line, opening, isCut: opening !== text || undefined };
}
