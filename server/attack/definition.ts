// A recipe as data: how it is written, and how it becomes one that runs.
import { z } from 'zod/mini';
import { described, name, validated } from '../json';
import { compoundsOf } from '../text/words';
import { type ConstraintPart, CONSTRAINTS } from './catalogue/constraints';
import { type Choice, choiceSchemaOf, type Chosen, madeFrom, type Shelf, whole } from './catalogue/entry';
import { GOALS } from './catalogue/goals';
import { SEARCHES, type SearchPart } from './catalogue/searches';
import { type TransformationPart, TRANSFORMATIONS } from './catalogue/transformations';
import type { Aim, Recipe, Traits } from './parts';
import { frugal } from './searches/frugal';

export type GoalChoice = Choice<typeof GOALS> | Aim;
export type TransformationChoice = Choice<typeof TRANSFORMATIONS> | TransformationPart;
export type ConstraintChoice = Choice<typeof CONSTRAINTS> | ConstraintPart;
export type SearchChoice = Choice<typeof SEARCHES> | SearchPart;

/** Each part is a name from the catalogue, that name as `part` beside its parameters, or an object of your own functions. */
export interface RecipeDefinition {
  name?: string;
  summary?: string;
  citation?: string;
  goal?: GoalChoice;
  transformations: TransformationChoice[];
  constraints?: ConstraintChoice[];
  search: SearchChoice;
  searchWithoutScores?: SearchChoice;
  maxEdits?: number;
  editsPerWord?: number;
  budget?: number;
}

function schemaWith(choiceOf: (shelf: Shelf<unknown>, noun: string) => z.ZodMiniType) {
  const search = choiceOf(SEARCHES, 'search');
  return z.strictObject({
    summary: described(name, 'What it does, in a line.'),
    citation: described(name, 'The paper that it follows.'),
    goal: described(choiceOf(GOALS, 'goal'), 'What it seeks. The default is a flip.'),
    transformations: z
      .array(choiceOf(TRANSFORMATIONS, 'transformation'))
      .check(z.minLength(1), z.describe('What a word may become.')),
    constraints: described(z.array(choiceOf(CONSTRAINTS, 'constraint')), 'What every variant must keep to.'),
    search,
    searchWithoutScores: described(search, 'The search for a model that gives only a label.'),
    maxEdits: described(z.int().check(z.positive()), 'The most edits to a variant, unless --max-edits says.'),
    editsPerWord: described(whole(1, 100), 'How often one word may be edited. The default is once.'),
    budget: described(z.int().check(z.positive()), 'The most queries for an example, unless --budget says.'),
  });
}

/** A definition in a file, which has no functions. */
export const definitionSchema = schemaWith(choiceSchemaOf) as z.ZodMiniType<RecipeDefinition>;

const withOwnParts = z.extend(
  schemaWith((shelf, noun) =>
    // A part of the user's own is checked by its type. Here a named one stands in for it.
    z.pipe(
      z.transform((choice) => (isOwn(choice) ? Object.keys(shelf)[0] : choice)),
      choiceSchemaOf(shelf, noun),
    ),
  ),
  { name: z.optional(name) },
);

function isOwn(choice: unknown): boolean {
  return Object.values(choice ?? {}).some((value) => typeof value === 'function');
}

export function checked(definition: RecipeDefinition): RecipeDefinition {
  validated(withOwnParts, definition, (fault) => `The recipe has a mistake (${fault}). Correct that entry.`);
  return definition;
}

/** The recipe of a definition that has been checked. */
export function composed(definition: RecipeDefinition): Recipe {
  const { name = 'custom', summary = 'your own recipe', citation, ...behaviour } = definition;
  const { maxEdits = Infinity, editsPerWord, budget, searchWithoutScores } = behaviour;
  const own: Traits[] = [];
  const made = <Part extends Traits>(shelf: Shelf<Part>, choice: unknown): Part => {
    if (!isOwn(choice)) return madeFrom(shelf, choice as Chosen);
    own.push(choice as Part);
    return choice as Part;
  };
  const aim = made<Aim>(GOALS, behaviour.goal ?? 'flip');
  const transformations = behaviour.transformations.map((each) =>
    made<TransformationPart>(TRANSFORMATIONS, each),
  );
  const constraints = (behaviour.constraints ?? []).map((each) => made<ConstraintPart>(CONSTRAINTS, each));
  const search = made<SearchPart>(SEARCHES, behaviour.search);
  const fallback = searchWithoutScores && made<SearchPart>(SEARCHES, searchWithoutScores);

  const isExhaustive = search.isExhaustive && maxEdits === 1;
  const doesWithoutScores = isExhaustive === true || aim.givesScores === true || !!fallback;
  const needsOf = (noun: string, { name = 'of your own', needs = [] }: Traits) =>
    needs.map((need) => ({ need, part: `the ${noun} ${name}` }));
  const needs = [
    ...needsOf('goal', aim),
    ...transformations.flatMap((each) => needsOf('transformation', each)),
    ...constraints.flatMap((each) => needsOf('constraint', each)),
    ...needsOf('search', search).filter(({ need }) => need !== 'scores' || !doesWithoutScores),
    ...(fallback ? needsOf('search', fallback) : []),
  ];
  const rigid = needs.find(({ need }) => need === 'same-words');
  const resizing = transformations.find(({ changesWordCount }) => changesWordCount);
  const misfit =
    rigid && resizing
      ? `${rigid.part} needs each word to stay one word, and the transformation ${resizing.name ?? 'of your own'} changes their number`
      : aim.outcome === 'reduced' && !resizing
        ? `the goal ${aim.name ?? 'of your own'} needs a transformation that drops words, such as word-deletion`
        : undefined;

  return {
    ...{ name, summary, citation },
    composition: {
      ...{ aim, needs, misfit, budget },
      changesWording: transformations.some((each) => own.includes(each) || each.needs?.includes('helpers')),
      data: own.length === 0 ? behaviour : undefined,
    },
    stages: [
      {
        split: compoundsOf,
        transformations: transformations.flatMap(({ transform }) => transform ?? []),
        proposers: transformations.flatMap(({ propose }) => propose ?? []),
        ...{ constraints, isExhaustive, maxEdits, editsPerWord },
        search: frugal(search.search),
        searchWithoutScores: fallback && frugal(fallback.search),
        shrinks: false,
      },
    ],
  };
}
