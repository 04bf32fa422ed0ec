import { lazy } from '../collections';
import { listedWords } from './frequencies';

/** The letters, and 0 for the edge of a word. */
const SYMBOLS = 27;
const CONTEXTS = SYMBOLS ** 2;
const SMOOTHING = 0.3;
/** Three letters at a time are learnt as well from a part of the list, and sooner. */
const SAMPLE_EVERY = 4;

function eachTrigram(word: string, visit: (context: number, symbol: number) => void): void {
  for (let index = 0, context = 0; index <= word.length; index++) {
    const symbol = index < word.length ? Math.min(word.charCodeAt(index) - 96, 26) : 0;
    visit(context, symbol);
    context = (context * SYMBOLS + symbol) % CONTEXTS;
  }
}

const counts = lazy(() => {
  const trigrams = new Uint32Array(CONTEXTS * SYMBOLS);
  const contexts = new Uint32Array(CONTEXTS);
  const count = (context: number, symbol: number) => {
    trigrams[context * SYMBOLS + symbol] = (trigrams[context * SYMBOLS + symbol] ?? 0) + 1;
    contexts[context] = (contexts[context] ?? 0) + 1;
  };
  let place = 0;
  for (const word of listedWords()) if (place++ % SAMPLE_EVERY === 0) eachTrigram(word, count);
  return { trigrams, contexts };
});

/** The chance that a word or name that is in no list would have just these letters, from a to z. */
export function chanceOfLetters(word: string): number {
  const { trigrams, contexts } = counts();
  let chance = 1;
  eachTrigram(word, (context, symbol) => {
    chance *=
      ((trigrams[context * SYMBOLS + symbol] ?? 0) + SMOOTHING) /
      ((contexts[context] ?? 0) + SMOOTHING * SYMBOLS);
  });
  return chance;
}
