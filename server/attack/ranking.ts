import { defined } from '../errors';
import type { Model } from '../models/model';
import { textGoalOf } from '../models/tasks/textGoals';
import { editsWithin } from '../text/edits';
import { byNaturalness, type Flip } from './driver';

type Order = (a: Flip, b: Flip) => number;

/** Worst first, if the model's goal is one to be pushed as far as it will go. */
export function bySeverityFor({ task, decision }: Pick<Model, 'task' | 'decision'>): Order | undefined {
  const severityOf = task === 'text' ? textGoalOf(decision).severityOf : undefined;
  return severityOf && ((a, b) => severityOf(defined(b.measure)) - severityOf(defined(a.measure)));
}

/** The best `wanted` of what each stage found, in one list. No stage is crowded out while there is room for its best. */
export function mixed(stages: Flip[][], wanted: number, order: Order = byNaturalness): Flip[] {
  const all = varied(stages.flat().sort(order));
  const leaders = all.filter((flip) => stages.some((own) => all.find((each) => own.includes(each)) === flip));
  return [...new Set([...leaders, ...all])].slice(0, wanted).sort(order);
}

function varied(flips: Flip[]): Flip[] {
  return flips.filter(
    (flip, index) => !flips.slice(0, index).some((better) => repeats(flip, better) || pads(flip, better)),
  );
}

/** It has the better one's kinds of edit, in the same places or adding the same words elsewhere. */
function repeats(flip: Flip, better: Flip): boolean {
  return (
    (editsWithin(flip, better) || (addedBy(flip) !== '' && addedBy(flip) === addedBy(better))) &&
    flip.edits.every(({ kind }) => better.edits.some((edit) => edit.kind === kind))
  );
}

/** It gets the better one's very output, with more edits. */
function pads(flip: Flip, better: Flip): boolean {
  return flip.measure !== undefined && flip.prediction === better.prediction && editsWithin(better, flip);
}

function addedBy({ edits }: Flip): string {
  return edits.every(({ start, end }) => start === end)
    ? edits.map(({ replacement }) => replacement.trim()).join()
    : '';
}
