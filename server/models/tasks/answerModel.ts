import { badInput, defined } from '../../errors';
import { hashOf } from '../../installation';
import { logSumExp } from '../../numbers';
import { inputOf, type Model, type ModelOutput, type QueryOptions, type Subject } from '../model';
import { type ScoredToken, scoresOf, type TokenScorer } from '../tokenScorer';

/** As in transformers' examples. */
const MAX_ANSWER_TOKENS = 30;
const SHARED_TOKENS = 128;
/** So many starts each get their best end, and so many ends their best start. */
const EDGES = 20;
const [START, END] = [0, 1];

/** A checkpoint that finds the answer to a question in its context. */
export function answerModel(scorer: TokenScorer): Model {
  const { name, searchPrecision } = scorer;
  return {
    name,
    task: 'answer',
    labels: [],
    cacheKey: hashOf([scorer.cacheKey, 'answer']),
    deterministic: true,
    searchPrecision,
    readSpan: ({ text }) => Promise.resolve({ start: 0, end: text.length }),
    gradients: scorer.gradientsFor?.(async (text, subject) => {
      checkPair(name, subject);
      const input = inputOf(text, subject);
      const [, context = ''] = input;
      const { start, end } = await scorer.readSpan(input, 1);
      // A longer context is read in several passes.
      if (end - start < context.length) return undefined;
      return {
        inputs: [input],
        outputOf([result]) {
          const tokens = scoresOf(defined(result)).filter((token) => token.text === 1);
          return { kind: 'answer', context, spans: spansIn(tokens) };
        },
      };
    }),
    async predict(texts, options = {}) {
      checkPair(name, options.subject);
      return Promise.all(
        texts.map(async (text): Promise<ModelOutput> => {
          const [question = '', context = ''] = inputOf(text, options.subject);
          return { kind: 'answer', context, spans: spansIn(await read(scorer, question, context, options)) };
        }),
      );
    },
  };
}

function checkPair(model: string, subject: Subject | undefined): void {
  const [first = '', second] = inputOf(subject?.text ?? '', subject);
  if (second === undefined) {
    throw badInput(
      `${model} reads a question and its context. Name their columns with --pair question,context, or give --paired-with QUESTION --text CONTEXT.`,
    );
  }
  if (second.trimEnd().endsWith('?') && !first.includes('?') && first.length > second.length)
    throw badInput(`${model} reads the question first, and then its context. Turn the pair round.`);
}

/** Every token of the context. A long one is read in windows, and each token is taken where it is furthest from an edge. */
async function read(scorer: TokenScorer, question: string, context: string, options: QueryOptions) {
  const tokens: ScoredToken[] = [];
  for (let [offset, takenTo] = [0, 0]; ;) {
    const rest = context.slice(offset);
    const input = [question, rest];
    const [scores] = await scorer.scores([input], options);
    const window = defined(scores)
      .filter(({ text }) => text === 1)
      .map((token) => ({
        ...token,
        start: offset + token.start,
        end: offset + token.end,
        word: token.word === undefined ? undefined : token.word + offset,
      }));
    const fresh = window.filter(({ start }) => start >= takenTo);
    const last = window.at(-1);
    // What follows the last token may be only characters that the tokenizer drops.
    if (!last || !context.slice(last.end).trim() || (await scorer.readSpan(input, 1)).end === rest.length)
      return [...tokens, ...fresh];

    const wordStartBack = (count: number) => {
      const opens = (token: ScoredToken, index: number) =>
        index <= window.length - count && token.word !== window[index - 1]?.word;
      const start = window.findLast(opens)?.start ?? offset;
      // A window may hold no more than part of one word.
      return start > defined(window[0]).start ? start : Math.max(offset + 1, last.end);
    };
    const shared = Math.min(SHARED_TOKENS, window.length / 2);
    const seam = wordStartBack(shared / 2);
    tokens.push(...fresh.filter(({ start }) => start < seam));
    [offset, takenTo] = [wordStartBack(shared), Math.max(takenTo, seam)];
  }
}

/** The likeliest spans, best first, each widened to whole words. */
function spansIn(tokens: ScoredToken[]) {
  const logitOf = (index: number, edge: number) => tokens[index]?.logits[edge] ?? -Infinity;
  const indexes = [...tokens.keys()];
  const best = (among: number[], edge: number) =>
    among.toSorted((a, b) => logitOf(b, edge) - logitOf(a, edge));
  const bestIn = (from: number, edge: number) =>
    defined(best(indexes.slice(Math.max(0, from), from + MAX_ANSWER_TOKENS), edge)[0]);
  const pairs = [
    ...best(indexes, START)
      .slice(0, EDGES)
      .map((first) => [first, bestIn(first, END)] as const),
    ...best(indexes, END)
      .slice(0, EDGES)
      .map((last) => [bestIn(last - MAX_ANSWER_TOKENS + 1, START), last] as const),
  ];
  const total = [START, END].reduce(
    (sum, edge) => sum + logSumExp(indexes.map((at) => logitOf(at, edge))),
    0,
  );
  const edgeOfWord = (index: number, step: number): ScoredToken => {
    const token = defined(tokens[index]);
    return token.word !== undefined && tokens[index + step]?.word === token.word
      ? edgeOfWord(index + step, step)
      : token;
  };
  return pairs
    .map(([first, last]) => ({
      start: edgeOfWord(first, -1).start,
      end: edgeOfWord(last, 1).end,
      logProbability: logitOf(first, START) + logitOf(last, END) - total,
    }))
    .sort((a, b) => b.logProbability - a.logProbability)
    .filter(
      (span, index, all) =>
        all.findIndex(({ start, end }) => start === span.start && end === span.end) === index,
    );
}
