import { append, lazy, memoised } from '../collections';
import { entriesWith } from './thesaurus';
import { type Lemma, type PartOfSpeech, sensesOf, wordNet } from './wordnet';

const FORMS = {
  n: ['plural'],
  v: ['third', 'past', 'participle', 'gerund'],
  a: ['comparative', 'superlative'],
  r: [],
} as const;
export type Form = 'base' | (typeof FORMS)[PartOfSpeech][number];
export const PARTS_OF_SPEECH = Object.keys(FORMS) as PartOfSpeech[];

/** One way to understand a word or phrase: "rose" is a noun, and the past of "rise". */
export interface Reading extends Lemma {
  form: Form;
}

const DEGREES: Partial<Record<Form, string>> = { comparative: 'more', superlative: 'most' };

const inflected = lazy(() => {
  const readings = new Map<string, Reading[]>();
  const forms = new Map<string, string>();
  for (const pos of PARTS_OF_SPEECH) {
    for (const [lemma, words] of Object.entries(wordNet().forms[pos] ?? {})) {
      FORMS[pos].forEach((form, index) => {
        const word = words[index];
        if (!word) return;
        append(readings, word, { lemma, pos, form });
        forms.set(`${lemma} ${form}`, word);
      });
    }
  }
  return { readings, forms };
});

/** The readings that WordNet or the thesaurus knows. `phrase` is in lower case. */
export const readingsOf = memoised((phrase): Reading[] => {
  const words = phrase.split(' ');
  const readings = PARTS_OF_SPEECH.flatMap((pos): Reading[] => {
    const head = headOf(words, pos);
    const ofHead =
      inflected()
        .readings.get(words[head] ?? '')
        ?.filter((reading) => reading.pos === pos) ?? [];
    return [
      { lemma: phrase, pos, form: 'base' },
      ...ofHead.map(({ lemma, form }) => ({ lemma: words.with(head, lemma).join(' '), pos, form })),
    ];
  });
  for (const [form, adverb] of Object.entries(DEGREES)) {
    if (words[0] === adverb) readings.push({ lemma: words.slice(1).join(' '), pos: 'a', form: form as Form });
  }
  return readings.filter((reading) => entriesWith(reading).length > 0 || sensesOf(reading).length > 0);
});

/** Undefined if the lemma has no such form. */
export function inflect({ lemma, pos, form }: Reading): string | undefined {
  if (form === 'base') return lemma;
  const words = lemma.split(' ');
  const head = headOf(words, pos);
  const word = inflected().forms.get(`${words[head] ?? ''} ${form}`);
  const degree = DEGREES[form];
  if (degree) return words.length > 1 ? undefined : (word ?? `${degree} ${lemma}`);
  return word && words.with(head, word).join(' ');
}

/** Every form of a lemma, its base first. */
export function inflectionsOf({ lemma, pos }: Lemma): string[] {
  return (['base', ...FORMS[pos]] as const).flatMap((form) => inflect({ lemma, pos, form }) ?? []);
}

/** The word that inflects: "falls apart", "motion pictures", "pieces of junk". */
function headOf(words: string[], pos: PartOfSpeech): number {
  return pos !== 'n' || words.includes('of') ? 0 : words.length - 1;
}
