import type { Corpus } from '../analyses/corpus/corpus';
import { describeDrift, driftBetween } from '../analyses/drift';
import { giveawaysIn } from '../analyses/giveaways';
import { hardNegativesOfLabel, hasNegatives } from '../analyses/hardNegatives';
import { RowMap } from '../analyses/map';
import { slicesOf } from '../analyses/slices';
import { defined } from '../errors';
import type { Scheduling } from '../models/model';
import type { ModelRegistry } from '../models/registry';
import { excerptOf, openingOf, shortName } from '../text/excerpts';
import { compareLabels, rangesOf } from '../workspace/reportGroups';
import { shownFlagsOf } from '../workspace/reportRow';
import { Step } from '../workspace/rowCheck';
import type { AuditChoices, AuditContents, AuditPart, PartState, RowLink } from './auditProtocol';
import type { Checker } from './checker';
import { numberOf, type Snapshot } from './snapshot';

const MOST = { negatives: 6, slices: 20, giveaways: 30, driftLabels: 20 };
/** A few rows without an answer, such as those just typed, hold nothing up. */
const UNANSWERED_SHARE = 0.05;

interface Context {
  checker: Checker;
  snapshot: Snapshot;
  corpus: Corpus;
  choices: AuditChoices;
  registry: ModelRegistry;
  scheduling: Scheduling;
}

type Waiting = Pick<PartState<never>, 'remedy'> & { note: string };
/** It is quick to make. `inputs` are what the result depends on, besides the file's rows. */
type Plan<Content> = Waiting | { inputs?: unknown; work: () => Promise<Content> };

const maps = new WeakMap<Corpus, RowMap>();

export const PLANS: {
  [Part in AuditPart]: (context: Context) => Plan<AuditContents[Part]> | Promise<Plan<AuditContents[Part]>>;
} = {
  map(context) {
    const waiting = untilIndexed(context);
    if (waiting) return waiting;
    const { checker, snapshot, corpus, scheduling } = context;
    const results = snapshot.examples().map((example) => checker.results.of(example));
    const flagged = new Map(
      results.flatMap((result, place) => {
        const flags = result ? shownFlagsOf({ findings: result.shown, flags: result.flags }) : [];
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
    return untilIndexed(context) ?? { inputs: chosen, work };
  },

  slices(context) {
    const { checker, snapshot, corpus, scheduling } = context;
    const waiting = untilDownloaded(context) ?? untilAnswered(context);
    if (waiting) return waiting;
    const isWrong = snapshot.examples().map((example) => {
      const correct = checker.results.of(example)?.check.verdict.correct ?? undefined;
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
    const { checker, corpus, choices, scheduling } = context;
    const { comparedWith } = choices;
    const other = await (comparedWith ? checker.corpora.other(comparedWith) : checker.corpora.reference());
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
    const waiting = comparedWith ? untilDownloaded(context) : untilIndexed(context);
    return waiting ?? { inputs: [names, other.fingerprint], work };
  },
};

function linkTo(place: number, { checker, snapshot }: Context): RowLink {
  const row = defined(snapshot.rows()[place]);
  const opening = openingOf(row.example.text);
  const isCut = opening !== row.example.text || undefined;
  return { row: numberOf(row), line: checker.file.lineOf(row) + 1, opening, isCut };
}

function untilDownloaded({ registry }: Context): Waiting | undefined {
  return registry.isSentenceModelOnDisk()
    ? undefined
    : { note: 'This needs the sentence model, which is not downloaded.', remedy: 'download' };
}

function untilAnswered({ checker: { results, isScanning }, snapshot }: Context): Waiting | undefined {
  const unanswered = snapshot.examples().filter((example) => results.lacks(example, Step.answer));
  if (unanswered.length <= snapshot.rowCount * UNANSWERED_SHARE) return undefined;
  return isScanning
    ? { note: 'Waiting for the rows to be predicted…' }
    : { note: 'This needs the whole file to be checked.', remedy: 'scan' };
}

/** A file that the flags have not indexed is large or unbound, so that waits for the user to ask. */
function untilIndexed(context: Context): Waiting | undefined {
  return untilDownloaded(context) ?? (context.corpus.isIndexed ? undefined : untilAnswered(context));
}
