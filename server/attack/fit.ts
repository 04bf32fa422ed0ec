import type { Model } from '../models/model';
import { textGoalOf } from '../models/tasks/textGoals';
import type { Need, Recipe } from './parts';
import { stagesFor } from './recipes';

type Lack = (model: Model) => string | false | undefined;

/** For each need that is the model's to meet, what is wrong if it does not. */
const LACKS: Partial<Record<Need, Lack>> = {
  gradients: ({ name, gradients }) => !gradients && `needs gradients, which ${name} does not give`,
  scores: ({ name, isLabelOnly }) => isLabelOnly && `needs scores, and ${name} gives only a label`,
  probabilities: ({ name, task, isLabelOnly }) =>
    (task !== 'single-label' || isLabelOnly) &&
    `needs the probability of one label, which ${name} does not give`,
  writer: ({ name, task }) => task !== 'text' && `is for a model that writes, and ${name} does not`,
  'no-writer': ({ name, task }) => task === 'text' && `is not for a model that writes, as ${name} does`,
  steady: ({ name, isRandom }) => isRandom && `needs the same answer every time, which ${name} may not give`,
};

/** Why the recipe cannot be used on the model, as a whole message. */
export function misfitOf(recipe: Recipe, model: Model, target?: string): string | undefined {
  if (stagesFor(recipe, model).length === 0)
    return `The recipe ${recipe.name} is for a model that answers questions, and ${model.name} does not.`;
  if (!recipe.composition) return undefined;
  const { aim, needs, misfit } = recipe.composition;
  if (misfit) return `The parts of the recipe ${recipe.name} do not fit: ${misfit}. Change one of them.`;
  if (target !== undefined && !aim.takesTarget)
    return `The goal of the recipe ${recipe.name} has no target label. Leave the target out.`;
  for (const { need, part } of model.isStandIn ? [] : needs) {
    const lack = LACKS[need]?.(model);
    if (lack)
      return `The recipe ${recipe.name} does not suit this model: ${part} ${lack}. Choose another recipe.`;
  }
  return undefined;
}

export function needsHelpers({ composition }: Recipe): boolean {
  return !!composition?.needs.some(({ need }) => need === 'helpers');
}

/** What counts as a flip of the model under this recipe. */
export function decisionFor({ composition }: Recipe, { decision = {} }: Model) {
  return composition?.aim.decide?.(decision) ?? decision;
}

/** The same in words, for a model that writes. */
export function describeTextGoal(recipe: Recipe, model: Model): string | undefined {
  return model.task === 'text' ? textGoalOf(decisionFor(recipe, model)).summary : undefined;
}
