import { defined } from '../../errors';
import { sum } from '../../numbers';
import { type Checkpoint, diverged } from '../checkpoint/checkpoint';
import type { Precision } from '../graph/layers';
import { sharedLength, type WeighQuery } from '../writings';
import { Decoder } from './decoder';
import { logitsOf, scoresAfter } from './vocabulary';

/**
 * The log-probability of each choice, up to a constant for each query. What all choices share is in that constant,
 * and so is the softmax's total where they part. Only the tokens after that need the whole vocabulary.
 */
export async function weigh(
  checkpoint: Checkpoint,
  precision: Precision,
  queries: WeighQuery[],
): Promise<number[][]> {
  const prompts = queries.map(({ prompt }) => prompt);
  const decoder = await Decoder.of(checkpoint, precision, prompts);
  const weighed = queries.map(({ choices }, prompt) => {
    const fork = Math.min(...choices.map((ids) => sharedLength(ids.slice(0, -1), defined(choices[0]))));
    return choices.map((ids) => {
      const text = decoder.textOf(prompt, ids.slice(0, -1));
      const own = ids.slice(fork);
      const [first, ...later] = own.map((next, index) => ({
        step: defined(text.steps.at(index - own.length)),
        next,
      }));
      return { text, first: defined(first), later };
    });
  });
  const choices = weighed.flat();
  await decoder.read(choices.map(({ text }) => text));

  const firsts = choices.map(({ first }) => first);
  const logits = await logitsOf(checkpoint, firsts);
  if (!logits.every(Number.isFinite)) throw diverged(checkpoint.name);
  const steps = [...new Set(choices.flatMap(({ later }) => later.map(({ step }) => step)))];
  const rows = await scoresAfter(checkpoint, steps, 'logProbabilities');
  let choice = 0;
  return weighed.map((own) =>
    own.map(
      ({ later }) =>
        defined(logits[choice++]) +
        sum(later.map(({ step, next }) => defined(rows[steps.indexOf(step)]?.[next]))),
    ),
  );
}
