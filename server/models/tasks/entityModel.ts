import { defined } from '../../errors';
import { hashOf } from '../../installation';
import { indexOfLargest, logSumExp, mean } from '../../numbers';
import { type Model, type ModelOutput, refusePairs } from '../model';
import { type ScoredToken, scoresOf, type TokenScorer } from '../tokenScorer';

const OUTSIDE = 'O';

interface Tag {
  type: string;
  /** Whether it can carry on the entity before it, and whether the next word can carry it on. */
  continues: boolean;
  isOpen: boolean;
}

/** A checkpoint that tags tokens. A word takes the tag of its first token, as in transformers' "first" grouping. */
export function entityModel(scorer: TokenScorer): Model {
  const { name, searchPrecision } = scorer;
  const tags = scorer.labels.map((label): Tag => {
    const [, prefix = 'I', type = label] = /^([BIESLU])-(.+)$/.exec(label) ?? [];
    return { type, continues: 'IEL'.includes(prefix), isOpen: 'BI'.includes(prefix) };
  });
  const types = [...new Set(tags.map(({ type }) => type))].filter((type) => type !== OUTSIDE);
  return {
    name,
    task: 'entities',
    labels: types,
    labelSet: 'unordered',
    cacheKey: hashOf([scorer.cacheKey, 'entities']),
    deterministic: true,
    searchPrecision,
    readSpan: ({ text }) => scorer.readSpan([text], 0),
    gradients: scorer.gradientsFor?.((text, subject) => {
      refusePairs(name, subject);
      return {
        inputs: [[text]],
        outputOf: ([result]) => outputOf(text, firstTokensOf(scoresOf(defined(result))), tags, types),
      };
    }),
    async predict(texts, options = {}) {
      refusePairs(name, options.subject);
      const inputs = texts.map((text) => [text]);
      return (await scorer.scores(inputs, options)).map((tokens, index) =>
        outputOf(defined(texts[index]), firstTokensOf(tokens), tags, types),
      );
    },
  };
}

/** The first token of each word, with the span of the whole word. */
function firstTokensOf(tokens: ScoredToken[]): ScoredToken[] {
  const words: ScoredToken[] = [];
  for (const token of tokens.filter(({ text }) => text !== undefined)) {
    const last = words.at(-1);
    if (last && last.word === token.word) last.end = token.end;
    else words.push({ ...token });
  }
  return words;
}

function outputOf(text: string, words: ScoredToken[], tags: Tag[], types: string[]): ModelOutput {
  const groups: { start: number; end: number; type: string; scores: number[] }[] = [];
  let previous: Tag | undefined;
  for (const { start, end, logits } of words) {
    const tag = defined(tags[indexOfLargest(logits)]);
    const score = Math.exp(Math.max(...logits) - logSumExp(logits));
    const open = previous?.isOpen && previous.type === tag.type && tag.continues ? groups.at(-1) : undefined;
    if (open) Object.assign(open, { end, scores: [...open.scores, score] });
    else groups.push({ start, end, type: tag.type, scores: [score] });
    previous = tag;
  }
  const leadOf = (logits: number[], type: string) => {
    const bestOf = (isOwn: boolean) =>
      Math.max(...logits.filter((_, id) => (tags[id]?.type === type) === isOwn));
    return bestOf(true) - bestOf(false);
  };
  return {
    kind: 'entities',
    text,
    entities: groups
      .filter(({ type }) => type !== OUTSIDE)
      .map(({ scores, ...entity }) => ({ ...entity, score: mean(scores) })),
    words: words.map(({ start, end, logits }) => ({
      start,
      end,
      leads: Object.fromEntries(types.map((type) => [type, leadOf(logits, type)])),
    })),
  };
}
