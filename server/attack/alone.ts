// The parts of recipes, for use without an attack.
import { defined } from '../errors';
import { validated } from '../json';
import type { Subject } from '../models/model';
import type { Edit, Variant } from '../text/edits';
import { CONSTRAINTS } from './catalogue/constraints';
import { type Choice, choiceSchemaOf, madeFrom, type Shelf } from './catalogue/entry';
import { GOALS } from './catalogue/goals';
import { SEARCHES } from './catalogue/searches';
import { TRANSFORMATIONS } from './catalogue/transformations';
import { checked, composed, type ConstraintChoice, type RecipeDefinition } from './definition';
import { searchSpace, type SpaceOptions, type Terms } from './space';

export interface PartOptions extends Terms, Pick<SpaceOptions, 'language' | 'model' | 'vectors' | 'signal'> {
  seed?: number;
}

type Edits = Pick<RecipeDefinition, 'transformations' | 'constraints'>;

function makerOf<Parts extends Shelf<object>>(shelf: Parts, noun: string) {
  return (choice: Choice<Parts>) => {
    const complain = (fault: string) => `The ${noun} has a mistake (${fault}). Correct that entry.`;
    const made: object = madeFrom(shelf, validated(choiceSchemaOf(shelf, noun), choice, complain));
    return made as ReturnType<Parts[string]['make']>;
  };
}

/** A named part as its functions, to call or to wrap in one of your own. */
export const part = {
  goal: makerOf(GOALS, 'goal'),
  transformation: makerOf(TRANSFORMATIONS, 'transformation'),
  constraint: makerOf(CONSTRAINTS, 'constraint'),
  search: makerOf(SEARCHES, 'search'),
};

function spaceOf(subject: Subject, edits: Edits, options: PartOptions) {
  const [stage] = composed(checked({ ...edits, search: 'beam' })).stages;
  const read = { start: 0, end: subject.text.length };
  return searchSpace(subject, defined(stage), {
    ...options,
    seed: options.seed ?? 0,
    read,
    maxEdits: Infinity,
  });
}

/** Every variant with one edit that the transformations offer and the constraints allow. */
export async function variantsOf(
  subject: Subject,
  { transformations, constraints }: Edits,
  options: PartOptions = {},
): Promise<Variant[]> {
  const space = spaceOf(subject, { transformations, constraints }, options);
  const variants: Variant[] = [];
  for (const word of space.words)
    variants.push(...(await space.variantsAt(word, { text: subject.text, edits: [] })));
  return variants;
}

/** Whether the subject with these edits keeps to the constraints, and leaves what is protected alone. */
export async function keepsTo(
  subject: Subject,
  edits: readonly Edit[],
  constraints: ConstraintChoice[],
  options: PartOptions = {},
): Promise<boolean> {
  const space = spaceOf(subject, { transformations: [{ transform: () => [] }], constraints }, options);
  return (await space.assemble(edits)) !== undefined;
}
