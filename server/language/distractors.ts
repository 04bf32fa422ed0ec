// After AddSent: Jia and Liang (2017), arXiv:1707.07328.
import indefinite from 'indefinite';
import { type Replacement, variantOf } from '../text/edits';
import { spansOfTerm } from '../text/protectedSpans';
import type { Random } from '../text/random';
import { overlaps, type Span, spansOf } from '../text/spans';
import { wordsOf } from '../text/words';
import { rarityOf } from './dictionary';
import { inflect } from './inflection';
import { articleIn } from './judge/changes';
import { NAMES, NUMBERS } from './phrases';
import { askingWordOf, statementOf } from './statements';
import { STOP_WORDS } from './stopWords';
import { tag, type Tagging } from './tagger';
import { sensesOf, wordNet } from './wordnet';

/** Made up, so that nothing said of them bears on the context. */
const PEOPLE = ['Edwin Marlow', 'Clara Whitfield', 'Tomas Brandt', 'Nadia Okafor'];
const BODIES = ['Halden', 'Norvell', 'Castellan', 'Brightwater'];
const PEOPLES = ['Peruvian', 'Finnish', 'Kenyan', 'Korean'];
const THINGS = ['paper lanterns', 'copper wire', 'crop rotation', 'a clerical error'];
const OTHER_SUBJECTS = ['orchard', 'lighthouse', 'bakery', 'carnival'];

const FALSE_ANSWERS = 3;
/** In SCOWL's levels. */
const COMMON_LEVEL = 35;

const CAPITALISED = /\p{Lu}[\p{L}\d]*(?:(?:[ -]|\. (?<=\b\p{Lu}\. )| of (?:the )?)\p{Lu}[\p{L}\d]*)*/gu;
/** The noun of "what city" is not in the statement, so changing it would change nothing. */
const ASKED_FOR =
  /\b(what|which|whose|many|much)( (?!(is|are|was|were|do|does|did|has|have|can)\b)\S+){0,2} $/i;
const NUMBER = new RegExp(`\\d+(?:[.,]\\d+)*|\\b(?:${NUMBERS.map(([, word]) => word).join('|')})\\b`, 'gi');

export interface Asked {
  question: string;
  context: string;
  answer: string;
}

/**
 * Sentences that look like an answer to the question and are none: they answer it with one of its names, numbers or
 * key words changed, and with something of the answer's type that is nowhere in the context.
 */
export async function distractorsFor(
  { question, context, answer }: Asked,
  random: Random,
): Promise<string[]> {
  const isNew = (words: string) => spansOfTerm(`${question} ${context}`, words).length === 0;
  const fresh = (choices: readonly string[]) => random.shuffled(choices).filter(isNew);
  const others = (await waysToChange(question, fresh)).map((swaps) => swapped(question, swaps));
  const falseAnswers = (await falseAnswersFor(question, answer, fresh)).slice(0, FALSE_ANSWERS);
  const statements = await Promise.all(
    falseAnswers.flatMap((falseAnswer) =>
      others.filter((other) => !other.includes(falseAnswer)).map((other) => statementOf(other, falseAnswer)),
    ),
  );
  // If what was changed is not in the statement, that answers the question itself.
  const answering = await Promise.all(falseAnswers.map((falseAnswer) => statementOf(question, falseAnswer)));
  return [...new Set(statements)].flatMap((statement) =>
    statement && !answering.includes(statement) && spansOfTerm(statement, answer).length === 0
      ? statement
      : [],
  );
}

type Fresh = (choices: readonly string[]) => string[];

/** With "a" or "an" mended. */
function swapped(text: string, swaps: Replacement[]): string {
  const edits = swaps.map(({ start, end, replacement }) => {
    const article = articleIn(text.slice(0, start));
    const withArticle = article && {
      start: article.start,
      replacement: `${indefinite(replacement, { articleOnly: true })} ${replacement}`,
    };
    return { start, end, replacement, ...withArticle, field: '', kind: '' };
  });
  return variantOf(text, edits).text;
}

/**
 * All of a question's names and numbers change at once, since one that stayed could still tie the sentence to it.
 * Without any, an adjective becomes its opposite, or its first and last nouns become other things.
 */
async function waysToChange(question: string, fresh: Fresh): Promise<Replacement[][]> {
  const swapping = async (
    spans: Span[],
    choicesOf: (words: string, tagging: Tagging, left: string) => readonly string[],
  ) => {
    const swaps: Replacement[] = [];
    for (const { start, end } of spans) {
      const [left, words] = [question.slice(0, start), question.slice(start, end)];
      const choices = fresh(choicesOf(words, await tag(left, words, question.slice(end)), left));
      const replacement =
        choices.find((choice) => swaps.every((swap) => swap.replacement !== choice)) ?? choices[0];
      if (replacement) swaps.push({ start, end, replacement });
    }
    return swaps;
  };
  const names = namesIn(question).filter(({ start }) => !/\b(what|which) $/i.test(question.slice(0, start)));
  const numbers = spansOf(question, NUMBER).filter((span) => !names.some((name) => overlaps(name, span)));
  const particulars = async () => [
    ...(await swapping(names, (words, { tags }, left) =>
      /\bthe $/i.test(left) && !tags.has('Demonym') ? BODIES : namesLike(words, tags),
    )),
    ...(await swapping(numbers, numbersNear)),
  ];
  const first = await particulars();
  if (first.length > 0) return [first, await particulars()];

  const words = wordsOf(question).filter(({ text }) => !STOP_WORDS.has(text.toLowerCase()));
  const opposites = await swapping(words, (word, { pos }, left) =>
    pos === 'a' && !/\bhow $/i.test(left) ? oppositesOf(word) : [],
  );
  const nouns = await swapping(words, (_, { pos, form }, left) =>
    pos === 'n' && !ASKED_FOR.test(left)
      ? OTHER_SUBJECTS.map((lemma) => inflect({ lemma, pos, form }) ?? lemma)
      : [],
  );
  const outerNouns = nouns.filter((_, index) => index === 0 || index === nouns.length - 1);
  return [...opposites.map((swap) => [swap]), outerNouns].filter(({ length }) => length > 0);
}

/** Runs of capitalised words, without an ordinary word that only opens the sentence, or says what the thing is. */
function namesIn(question: string): Span[] {
  return spansOf(question, CAPITALISED).flatMap(({ start, end }) => {
    const words = wordsOf(question.slice(start, end));
    const isOpening = !question.slice(0, start).trim() && isCommonWord(words[0]?.text ?? '');
    const own = words.slice(Number(isOpening));
    const [first, last] = [own[0], own.at(own.length > 1 && isCommonWord(own.at(-1)?.text ?? '') ? -2 : -1)];
    return first && last && first.text !== 'I' ? { start: start + first.start, end: start + last.end } : [];
  });
}

function isCommonWord(word: string): boolean {
  return rarityOf(word) <= COMMON_LEVEL;
}

function namesLike(name: string, tags: Set<string>): string[] {
  if (tags.has('Person') && !isCommonWord(name)) return PEOPLE;
  if (tags.has('Demonym')) return PEOPLES;
  if (tags.has('Country')) return NAMES.Country;
  return tags.has('Place') ? NAMES.City : BODIES;
}

/** Written in the same way, and of about the same size. */
function numbersNear(number: string): string[] {
  if (!/\d/.test(number)) return NUMBERS.slice(1, 10).map(([, word]) => word);
  const steps = /^\d{4}$/.test(number) ? [-37, -23, -14] : [3, 4, 7];
  return steps.map((step) => number.replace(/\d+/, (digits) => String(Number(digits) + step)));
}

function oppositesOf(adjective: string): string[] {
  return (wordNet().antonyms.get(adjective) ?? []).filter(
    (other) => !other.includes(' ') && isCommonWord(other) && sensesOf({ lemma: other, pos: 'a' }).length > 0,
  );
}

async function falseAnswersFor(question: string, answer: string, fresh: Fresh): Promise<string[]> {
  const asking = askingWordOf(question) ?? '';
  const [number] = spansOf(answer, /\b\d{4}\b/g).concat(spansOf(answer, NUMBER));
  // "Astra 2A" is a name.
  if (number && (/^(when|how)/.test(asking) || !/\p{Lu}\p{L}/u.test(answer))) {
    const sign = /\p{Sc}?$/u.exec(answer.slice(0, number.start))?.[0] ?? '';
    const unit =
      /^(?:%|\S*( \p{Ll}{4,})?( years( ago)?)?)/u.exec(
        answer.slice(number.end).replace(/^[–-].*/, ''),
      )?.[0] ?? '';
    return fresh(numbersNear(answer.slice(number.start, number.end))).map(
      (other) => sign + other + (asking === 'how many' ? '' : unit.replace(/[.,;]$/, '')),
    );
  }
  if (asking === 'when') return fresh(numbersNear('1900'));
  if (asking.startsWith('how '))
    return fresh(numbersNear('two')).map((other) => (asking === 'how long' ? `${other} years` : other));
  if (asking === 'where') return fresh(NAMES.City);
  if (asking.startsWith('who')) return fresh(PEOPLE);
  return fresh(/^(the )?\p{Lu}/u.test(answer) ? namesLike(answer, (await tag('', answer, '')).tags) : THINGS);
}
