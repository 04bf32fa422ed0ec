// CheckList's perturbations: contractions, and other names, places and numbers.
import { isDictionaryWord } from '../../language/dictionary';
import { slotAt } from '../../language/judge/changes';
import { NUMBERS } from '../../language/phrases';
import { tag, taggerLexicon } from '../../language/tagger';
import { phraseAt } from '../../language/tokens';
import { lazy } from '../../collections';
import { capitalised } from '../../text/casing';
import { Random } from '../../text/random';
import { lettersOf, type Word } from '../../text/words';
import type { Proposal, Proposer, Setting } from '../parts';
import { contraction } from '../rewrites/respellings';
import { perSearch } from './memory';
import { recasedSwapsOf } from './proposals';

/** By the tagger's tags. A name is replaced by one of the first kind that it has. */
const PERSON_KINDS = ['FemaleName', 'MaleName', 'FirstName', 'LastName'];
const PLACE_KINDS = ['Country', 'City', 'Region'];
/** Shorter ones are mostly abbreviations. */
const MIN_NAME_LENGTH = 4;
/** CheckList keeps these, since 2 and 4 may stand for "to" and "for". */
const KEPT_NUMBERS = [0, 2, 4];
const NUMERAL = /^([1-9]\d{0,2}(,\d{3}){1,3}|0|[1-9]\d{0,11})(\.\d{1,3})?$/;

const respellings = perSearch<Promise<Omit<Proposal, 'kind'>[]>>();
const namesInText = perSearch<Promise<Word[]>>();
const seeds = perSearch<{ seed: number }>();

export function contractions(): Proposer {
  return respelt('contraction', (replacement) => replacement.includes("'"));
}

export function expansions(): Proposer {
  return respelt('expansion', (replacement) => !replacement.includes("'"));
}

function respelt(kind: string, isWanted: (replacement: string) => boolean): Proposer {
  return async (word, _, setting) => {
    const { subject, random } = setting;
    const all = await respellings(setting, '', async () =>
      contraction.propose(subject.text, { subject, random, prediction: '' }),
    );
    return all
      .filter(({ start, replacement }) => start === word.start && isWanted(replacement))
      .map((change) => ({ ...change, kind }));
  };
}

/** A first name for others of the same gender, and a last name for other last names. */
export function nameSwaps(count: number): Proposer {
  return swapsAmong(PERSON_KINDS, 'name', count);
}

/** A country, a city or a region for others of its kind. */
export function placeSwaps(count: number): Proposer {
  return swapsAmong(PLACE_KINDS, 'place', count);
}

const namesByKind = lazy(async () => {
  const entries = [...(await taggerLexicon())].filter(
    ([name]) => name.length >= MIN_NAME_LENGTH && /^[a-z]+$/.test(name),
  );
  const namesOf = (kind: string) =>
    entries.flatMap(([name, tags]) => (tags.includes(kind) && !isDictionaryWord(name) ? name : []));
  return new Map([...PERSON_KINDS, ...PLACE_KINDS].map((kind) => [kind, namesOf(kind)]));
});

function swapsAmong(kinds: string[], editKind: string, count: number): Proposer {
  return async (word, _, setting) => {
    const random = randomAt(word, setting);
    const { text } = setting.subject;
    const name = (await namesInText(setting, '', () => possibleNamesIn(text))).find(
      ({ start }) => start === word.start,
    );
    if (!name) return [];
    const { left, right } = slotAt(text, name);
    const { tags } = await tag(left, name.text, right);
    const listed = (await namesByKind()).get(kinds.find((kind) => tags.has(kind)) ?? '') ?? [];
    const others = listed.filter((other) => other !== name.text.toLowerCase());
    const proposals = recasedSwapsOf(name, editKind, random.sample(others, count));
    // The capitals of "UK" or "USA" are not shouting.
    return tags.has('Acronym')
      ? proposals.map((each) => ({ ...each, replacement: capitalised(each.replacement.toLowerCase()) }))
      : proposals;
  };
}

/** What is worth tagging: the tagger's own names, "New York" as one, and any other word with a capital. */
async function possibleNamesIn(text: string): Promise<Word[]> {
  const lexicon = await taggerLexicon();
  const tokens = lettersOf(text).map((word) => ({ ...word, key: word.text.toLowerCase() }));
  const names: Word[] = [];
  tokens.forEach((token, index) => {
    if (token.start < (names.at(-1)?.end ?? 0)) return;
    const phrase = phraseAt(tokens, index, lexicon);
    const isListed = phrase?.value.some((name) => [...PERSON_KINDS, ...PLACE_KINDS].includes(name));
    const { start, end } = phrase && isListed ? phrase : token;
    const found = text.slice(start, end);
    const isWhole =
      /^[\p{L}\p{M} -]+$/u.test(found) && !/^(-|['’](?!s\b))\p{L}/u.test(text.slice(end, end + 3));
    if (isWhole && (/^\p{Lu}/u.test(found) || (isListed && !isDictionaryWord(found))))
      names.push({ start, end, text: found });
  });
  return names;
}

/** Other positive numbers up to twice as large, written in the same way. */
export function numberSwaps(count: number): Proposer {
  return (word, _, setting) => {
    const random = randomAt(word, setting);
    const spelt = NUMBERS.find(([, letters]) => letters === word.text.toLowerCase());
    const value = Number(spelt?.[0] ?? word.text.replaceAll(',', ''));
    if ((!spelt && !NUMERAL.test(word.text)) || KEPT_NUMBERS.includes(value)) return Promise.resolve([]);
    const inReach = NUMBERS.filter((other) => other !== spelt && Number(other[0]) <= 2 * value);
    const others = spelt
      ? random.sample(inReach, count).map(([, letters]) => letters)
      : numeralsLike(word.text, count, random);
    return Promise.resolve(recasedSwapsOf(word, 'other-number', others));
  };
}

function numeralsLike(numeral: string, count: number, random: Random): string[] {
  const decimals = numeral.split('.')[1]?.length ?? 0;
  const units = Number(numeral.replace(/\D/g, ''));
  const drawn = new Set<number>();
  while (drawn.size < Math.min(count, 2 * units - 1)) {
    const other = 1 + Math.floor(random.fraction() * 2 * units);
    if (other !== units) drawn.add(other);
  }
  const format = { minimumFractionDigits: decimals, useGrouping: numeral.includes(',') };
  return Array.from(drawn, (other) => (other / 10 ** decimals).toLocaleString('en', format));
}

/** A stream of the word's own, so that its picks are the same whenever and however often it is asked about. */
function randomAt({ start }: Word, setting: Setting): Random {
  return new Random(seeds(setting, '', () => ({ seed: setting.random.fraction() })).seed, String(start));
}
