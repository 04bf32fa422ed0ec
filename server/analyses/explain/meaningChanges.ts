// Edits that change what an English text says. Each is made only where it is sure to stay grammatical.
import { defined } from '../../errors';
import { rarityOf } from '../../language/dictionary';
import { inflect, type Reading, readingsOf } from '../../language/inflection';
import { slotAt } from '../../language/judge/changes';
import { isInName } from '../../language/judge/refusals';
import { STOP_WORDS } from '../../language/stopWords';
import { tag, type Tagging } from '../../language/tagger';
import { type Token, tokensOf } from '../../language/tokens';
import { sensesOf, wordNet } from '../../language/wordnet';
import { casedLike } from '../../text/casing';
import type { Edit } from '../../text/edits';
import type { Span } from '../../text/spans';
import { ownTurn } from '../../turns';
import { fittingReplacement } from './fittingReplacement';

export type MeaningChange = Omit<Edit, 'field'>;

/** A word in its clause. The neighbours are in lower case, and empty across any punctuation. */
interface Place {
  token: Token;
  previous: string;
  next: string;
  /** The rest of the clause on each side. */
  left: string;
  right: string;
  /** The tags of the word, or of a neighbour. */
  tagsAt: (step: -1 | 0 | 1) => Promise<Tagging>;
}

/** Tagging is slow, so a longer text is edited only in its first words. */
const MAX_WORDS = 500;
const MIN_SENSE_SHARE = 0.4;
const MAX_RARITY = 35;

const AUXILIARY = /^(am|is|are|was|were|will|would|should|could|can|must)$/;
const WITH_CLITIC = /^((it|that|there|he|she)'s|i'm|(you|we|they)'re)$/;
const PERFECT = /^(has|have|had)$/;
const SUBJECT = /^(i|you|we|they|he|she|it)$/;
/** The verb of a question or of a comparison is hard to negate. */
const ASKING_OR_COMPARING = /^\s*(what|why|how|when|where|which)\b|\b(as|than) \w+ $/i;
const NO_SUBJECT = /^(what|why|how|when|where|who|which|so|as|than|nor)$/;
const NEGATION = /\b(no|not|never|none|nothing|nobody|neither|nor|cannot|hardly|barely|scarcely)\b|n['’]t\b/i;
/** These need their negation: "not at all", "not only … but". */
const NEEDS_NEGATION = /\b(any\w*|ever|yet|at all|either|even|only|just|but|much|quite|nor|until|help)\b/i;
/** And these cannot follow one. */
const SHUNS_NEGATION = /^(still|also|already|rather|pretty|somewhat|some|both|too|just|only|almost|at)$/;
const IRREGULAR: Record<string, string> = { "can't": 'can', cannot: 'can', "won't": 'will' };

/** WordNet's opposites of a verb often take other objects, so these are listed. */
const OPPOSITE_VERBS =
  bothWays(`love hate, like dislike, accept reject, win lose, buy sell, increase decrease,
  enable disable, lock unlock, block unblock, freeze unfreeze, activate deactivate, agree disagree,
  remember forget, approve reject, include exclude, praise criticize`);

function bothWays(list: string): ReadonlyMap<string, string> {
  const pairs = list.split(/,\s+/).map((pair) => pair.split(' ') as [string, string]);
  return new Map([...pairs.map(([a, b]) => [b, a] as const), ...pairs]);
}

/** Up to `count` of them, with negations and antonyms in turn. */
export async function meaningChangesIn(
  text: string,
  isOpen: (span: Span) => boolean,
  count: number,
): Promise<MeaningChange[]> {
  const tokens = tokensOf(text);
  const open = [...tokens.entries()].filter(([, token]) => isOpen(token)).slice(0, MAX_WORDS);
  const stretch = { start: open[0]?.[1].start ?? 0, end: open.at(-1)?.[1].end ?? 0 };
  const { left, right } = slotAt(text, stretch);
  const tagged = { start: stretch.start - left.length, end: stretch.end + right.length };
  const negations: MeaningChange[] = [];
  const antonyms: MeaningChange[] = [];
  for (const [index, token] of open) {
    if (Math.min(negations.length, antonyms.length) >= count / 2) break;
    const slot = slotAt(text, token);
    if (slot.left.endsWith('-') || slot.right.startsWith('-')) continue;
    await ownTurn();
    const place = placeOf(text, tokens, index, tagged);
    const negation = withoutNegation(place) ?? (await withNegation(place));
    if (negation) negations.push(negation);
    const antonym = await antonymAt(place);
    if (antonym && !(await isInName({ ...slot, before: token.text })))
      antonyms.push({ ...fittingReplacement(text, token, antonym), kind: 'antonym' });
  }
  return [negations, antonyms]
    .flatMap((list) => list.map((change, rank) => ({ change, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ change }) => change)
    .filter(isOpen)
    .slice(0, count);
}

function placeOf(text: string, tokens: Token[], index: number, tagged: Span): Place {
  const token = defined(tokens[index]);
  const slot = slotAt(text, token);
  const left = /[^.,;:!?()"\n]*$/.exec(slot.left)?.[0] ?? '';
  const right = /^[^.,;:!?()"\n]*/.exec(slot.right)?.[0] ?? '';
  return {
    ...{ token, left, right },
    previous: /\w $/.test(left) ? (tokens[index - 1]?.key ?? '') : '',
    next: /^ \w/.test(right) ? (tokens[index + 1]?.key ?? '') : '',
    tagsAt(step) {
      const { start, end } = tokens[index + step] ?? token;
      return tag(text.slice(tagged.start, start), text.slice(start, end), text.slice(end, tagged.end));
    },
  };
}

function withoutNegation({ token, previous, next, left, right }: Place): MeaningChange | undefined {
  const { key, start, end, text } = token;
  const changeTo = (replacement: string, from = start) => ({
    ...{ start: from, end, kind: 'negation removed' },
    replacement: casedLike(text, replacement),
  });
  // "Isn't it fine?" and "Is it fine?" are no opposites, and "Don't go" has no plain "Do go".
  if (
    !previous ||
    !next ||
    SUBJECT.test(next) ||
    NEEDS_NEGATION.test(right) ||
    NEGATION.test(left) ||
    /\bstill\b/i.test(left)
  )
    return undefined;
  if (key === 'never') return changeTo('always');
  if (key === 'not') {
    const isAfterVerb = [AUXILIARY, WITH_CLITIC, PERFECT, /^(do|does|did)$/].some((verb) =>
      verb.test(previous),
    );
    return isAfterVerb ? changeTo('', start - 1) : undefined;
  }
  const plain = IRREGULAR[key] ?? /^(is|are|was|were|has|have|had|do|does|did|\w+ould)n't$/.exec(key)?.[1];
  return plain === undefined ? undefined : changeTo(plain);
}

async function withNegation(place: Place): Promise<MeaningChange | undefined> {
  const { token, previous, next, left, right, tagsAt } = place;
  const { key, start, end, text } = token;
  const changeTo = (replacement: string, from = start) => ({
    ...{ start: from, end, replacement, kind: 'negation added' },
  });
  if (!next || NEGATION.test(left + right) || SHUNS_NEGATION.test(next)) return undefined;
  const added = changeTo(' not', end);
  if (WITH_CLITIC.test(key)) return added;
  if (!previous || NO_SUBJECT.test(previous) || ASKING_OR_COMPARING.test(left)) return undefined;
  if (key === 'always') return changeTo(casedLike(text, 'never'));

  const { tags, pos } = await tagsAt(0);
  if (pos !== 'v') return undefined;
  if (AUXILIARY.test(key)) {
    if (SUBJECT.test(next)) return undefined;
    return key === 'can' ? changeTo(casedLike(text, 'cannot')) : added;
  }
  if (PERFECT.test(key) && (next === 'been' || (await tagsAt(1)).tags.has('PastTense'))) return added;
  if (tags.has('Auxiliary') || tags.has('Modal') || STOP_WORDS.has(key)) return undefined;

  // A pronoun that opens its clause is a subject. After a noun, only "-s" shows a verb to be the main one.
  const isAfterSubject = SUBJECT.test(previous) && /^\s*((and|but|so|because|if|that) )?\w+ $/i.test(left);
  const isAfterNoun =
    tags.has('PresentTense') && !previous.includes("'") && (await tagsAt(-1)).tags.has('Singular');
  const helpers: Partial<Record<Reading['form'], string | false>> = {
    third: (isAfterSubject || isAfterNoun) && 'does',
    past: isAfterSubject && tags.has('PastTense') && 'did',
    base: isAfterSubject && /^(i|you|we|they)$/.test(previous) && !tags.has('PastTense') && 'do',
  };
  const reading = readingsOf(key).find(({ pos, form }) => pos === 'v' && helpers[form]);
  return reading && changeTo(casedLike(text, `${helpers[reading.form] || ''} not ${reading.lemma}`));
}

async function antonymAt({ token: { key }, previous, next, tagsAt }: Place): Promise<string | undefined> {
  if (STOP_WORDS.has(key) || /^(more|most|less|least)$/.test(previous)) return undefined;
  const { pos, tags } = await tagsAt(0);
  // An adjective's preposition may not suit its opposite: "full of", "similar to".
  if (pos === 'a' && /^(of|to|with|from|for|about|as|than)$/.test(next)) return undefined;
  const readings = readingsOf(key).filter((reading) => reading.pos === pos);
  for (const reading of readings.toSorted((a, b) => Number(a.form === 'base') - Number(b.form === 'base'))) {
    if (pos === 'v' && key === 'like' && !tags.has('Infinitive')) continue;
    const lemma = pos === 'v' ? OPPOSITE_VERBS.get(reading.lemma) : pos === 'a' && oppositeOf(reading);
    const word = lemma && inflect({ ...reading, lemma });
    if (word) return word;
  }
  return undefined;
}

/** Of an adjective's commonest sense, or of the head of that sense's cluster. */
function oppositeOf(reading: Reading): string | undefined {
  const [sense] = sensesOf(reading).toSorted((a, b) => b.share - a.share);
  if (!sense || sense.share < MIN_SENSE_SHARE) return undefined;
  const { synset } = sense;
  const direct = wordNet().antonyms.get(reading.lemma) ?? [];
  const heads = synset.opposite.length > 0 ? [synset] : synset.near;
  return heads
    .flatMap(({ opposite }) => opposite.flatMap(({ lemmas }) => lemmas))
    .filter((lemma) => rarityOf(lemma) <= MAX_RARITY && !STOP_WORDS.has(lemma))
    .sort((a, b) => Number(direct.includes(b)) - Number(direct.includes(a)))[0];
}
