import { lazy } from '../collections';
import { sampleOfWords } from './frequencies';

/** The letters, and 0 for the edge of a word. */
const SYMBOLS = 27;
const CONTEXTS = SYMBOLS ** 2;
/** Names from other languages break the rules, so any letter has this much of an even chance. */
const LAWLESS = 0.02;
/** Three letters at a time are learnt as well from a part of the list, and sooner. */
const SAMPLED = 1 / 8;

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
  for (const word of sampleOfWords(SAMPLED)) eachTrigram(word, count);
  return { trigrams, contexts };
});

/** The chance that a word or name that is in no list would have just these letters, from a to z. */
export function chanceOfLetters(word: string): number {
  const { trigrams, contexts } = counts();
  let chance = 1;
  eachTrigram(word, (context, symbol) => {
    const seen = ((trigrams[context * SYMBOLS + symbol] ?? 0) + 1 / SYMBOLS) / ((contexts[context] ?? 0) + 1);
    chance *= (1 - LAWLESS) * seen + LAWLESS / SYMBOLS;
  });
  return chance;
}
