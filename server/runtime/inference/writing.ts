import { defined } from '../../errors';
import { type Checkpoint, diverged } from '../checkpoint/checkpoint';
import type { DecodingRules } from '../checkpoint/decodingRules';
import type { Precision } from '../graph/layers';
import type { WriteQuery, Written } from '../writings';
import { Decoder } from './decoder';
import { nextToken } from './greedy';
import { scoresAfter } from './vocabulary';

/** Greedy replies, written side by side. Each leaves the batch as it ends. */
export async function write(
  checkpoint: Checkpoint,
  precision: Precision,
  queries: WriteQuery[],
  rules: DecodingRules,
): Promise<Written[]> {
  const { maxTokens: positions } = defined(checkpoint.config.writer).decoder;
  const prompts = queries.map(({ prompt }) => prompt);
  const decoder = await Decoder.of(checkpoint, precision, prompts);
  const drafts = queries.map(({ maxTokens }, prompt) => {
    const text = decoder.textOf(prompt, rules.start);
    const reply: Written = { ids: [], isCut: true };
    // The last token is written but not read, so it needs no position.
    return { ...text, reply, limit: Math.min(maxTokens, positions - text.steps.length + 1) };
  });

  for (let unfinished = drafts; unfinished.length > 0;) {
    await decoder.read(unfinished);
    const lastSteps = unfinished.map(({ steps }) => defined(steps.at(-1)));
    const logits = await scoresAfter(checkpoint, lastSteps, 'logits');
    unfinished = unfinished.filter(({ steps, reply, limit }, row) => {
      const written = reply.ids.length;
      const isLast = written + 1 >= limit;
      if (isLast && rules.forcesEnd) return false;
      const read = steps.map(({ id }) => id);
      const id = rules.forcedFirst[written] ?? nextToken(defined(logits[row]), read, written, rules);
      if (id === undefined) throw diverged(checkpoint.name);
      if (written >= rules.forcedFirst.length && rules.ends.includes(id)) {
        reply.isCut = false;
        return false;
      }
      reply.ids.push(id);
      steps.push({ id });
      return !isLast;
    });
  }
  return drafts.map(({ reply }) => reply);
}
