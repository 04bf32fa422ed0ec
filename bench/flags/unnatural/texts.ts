import path from 'node:path';
import { readDataSet } from '../../../server';
import { defined } from '../../../server/errors';
import { Random } from '../../../server/text/random';
import { isHeldOut } from '../heldOut';
import { tampering } from './tamper';

export interface Text {
  /** The same as `original` if it is clean. */
  text: string;
  original: string;
  file: string;
  kind: 'clean' | 'attack' | 'swaps' | 'trigger';
}

const ATTACKS = ['adversarial/mr-word-swaps.jsonl', 'adversarial/yelp-word-swaps.jsonl'];

const THINNED = { texts: 120, characters: 45_000 };

/** Clean texts, and the most to take of each. */
const SOURCES: [file: string, most: number, column?: string][] = [
  ['sst2/train-sentences.tsv', 3400],
  ['sst2/dev.tsv', 250],
  ['ag-news/train.csv', 900],
  ['clinc150/train.jsonl', 1500],
  ['banking77/train.jsonl', 1000],
  ['textfooler/yelp.jsonl', 250],
  ['textfooler/imdb.jsonl', 150],
  ['textfooler/mnli-matched.jsonl', 250, 'premise'],
  ['textfooler/mnli-mismatched.jsonl', 250, 'premise'],
  ['formats/food-reviews.csv', 150, 'Text'],
  ['formats/airline-tweets.csv', 150],
  ['formats/cooking.fasttext.txt', 300],
  ['tasks/wnut17.conll', 150],
];

/** The published attacks on the half of the texts that is not held out, and their originals. */
export async function readAttacks(data: string): Promise<Text[]> {
  const texts = new Map<string, Text>();
  for (const file of ATTACKS) {
    const { examples } = await readDataSet(path.join(data, file), { fields: ['original', 'adversarial'] });
    for (const { text: original, fields } of examples.filter(({ text }) => !isHeldOut(text))) {
      const text = defined(fields?.adversarial);
      texts.set(original, { text: original, original, file, kind: 'clean' });
      texts.set(text, { text, original, file, kind: 'attack' });
    }
  }
  return [...texts.values()];
}

/** Texts of many kinds that are not held out: each as it is, with swaps and, for some, with a trigger. */
export async function generateTexts(data: string): Promise<Text[]> {
  const tamper = tampering(data);
  const texts: Text[] = [];
  for (const [file, most, column] of SOURCES) {
    const { examples } = await readDataSet(path.join(data, file), column ? { fields: [column] } : {});
    const random = new Random(0, file);
    const originals = random.shuffled(examples.map(({ text }) => text).filter((text) => !isHeldOut(text)));
    for (const original of originals.slice(0, most)) {
      texts.push({ text: original, original, file, kind: 'clean' });
      for (const kind of random.fraction() < 0.12 ? (['swaps', 'trigger'] as const) : (['swaps'] as const)) {
        const text = tamper[kind](original, random);
        if (text !== original) texts.push({ text, original, file, kind });
      }
    }
  }
  return texts;
}

/** Every published attack, and the first few of each file's other texts. */
export function thinned<T extends Text>(texts: T[]): T[] {
  const taken = new Map<string, { texts: number; characters: number }>();
  let isTaken = false;
  // A clean text comes before its variants, which go with it.
  return texts.filter(({ file, kind, text }) => {
    if (ATTACKS.includes(file)) return true;
    if (kind !== 'clean') return isTaken;
    const { texts, characters } = taken.get(file) ?? { texts: 0, characters: 0 };
    taken.set(file, { texts: texts + 1, characters: characters + text.length });
    return (isTaken = texts < THINNED.texts && characters < THINNED.characters);
  });
}

/** Each tampered text with its original, so that neither its length nor its source tells which it is. */
export function balanced<T extends Text>(texts: T[]): T[] {
  const clean = new Map(texts.filter(({ kind }) => kind === 'clean').map((text) => [text.original, text]));
  return texts.flatMap((text) => (text.kind === 'clean' ? [] : [text, defined(clean.get(text.original))]));
}
