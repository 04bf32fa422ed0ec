import { memoised } from '../../collections';
import { spansOf } from '../../text/spans';
import { isDictionaryWord } from '../dictionary';
import { readingsOf } from '../inflection';
import { NAMES } from '../phrases';
import { tag } from '../tagger';
import { replacementsOf } from '../thesaurus';
import { areAntonyms } from '../wordnet';
import type { Change } from './changes';
import { plainTokensOf } from './plainForm';

const NEGATION =
  /^(no|not|never|none|nothing|nobody|nowhere|neither|nor|cannot|without|hardly|barely|scarcely|\w+n't)$/;

const NUMBER =
  /\d|^(once|twice|half|double|triple|dozen|hundred|thousand|million|billion|third|fourth|fifth)$/;
const AUXILIARY = /^(am|is|are|was|were|has|have|had|do|does|did|will|would|can|could)$/;
const QUESTION =
  /(^|[.!?])\s*(who|what|when|where|why|how|which|is|are|was|were|am|do|does|did|can|could|will|would|should|has|have)\b[^.!?]*\?/gi;
const NAMED_PLACES = ['City', 'Region', 'Country'];
const ASSISTANTS = ['alexa', 'siri', 'cortana'];

const keysOf = memoised((words) => plainTokensOf(words).map(({ key }) => key));

/** Why two texts differ in meaning by their punctuation alone. */
export function punctuationRefusalOf(original: string, variant: string): string | undefined {
  const added = (mark: RegExp) => spansOf(variant, mark).length - spansOf(original, mark).length;
  if (added(/\?+/g) > 0) return 'It has become a question.';
  // A question's word order shows without its mark.
  if (-added(/\?+/g) > spansOf(original, QUESTION).length) return 'It is no longer a question.';
  return added(/["“”]/g) > 0 ? 'Added quotation marks read as irony.' : undefined;
}

/** Why two wordings of any length differ in meaning by their negations, numbers or symbols. */
export function factRefusalOf(before: string, after: string): string | undefined {
  const [oldKeys, newKeys] = [keysOf(before.toLowerCase()), keysOf(after.toLowerCase())];
  const differsIn = (pattern: RegExp, trait: (matches: string[]) => unknown) =>
    trait(oldKeys.filter((key) => pattern.test(key))) !== trait(newKeys.filter((key) => pattern.test(key)));
  if (!before || !after) return 'adds or removes all of the text';
  if (differsIn(NEGATION, ({ length }) => length)) return 'changes a negation';
  if (differsIn(NUMBER, (numbers) => numbers.join())) return 'changes a number';
  return differsIn(/[\p{S}%]|^(@|https?:|[:;])/u, (symbols) => symbols.join())
    ? 'changes a symbol, a link or a handle'
    : undefined;
}

/** Whether two words in lower case are antonyms that the thesaurus does not let stand for each other. */
export function areOpposites(before: string, after: string): boolean {
  const pairs = readingsOf(before).flatMap((old) => readingsOf(after).map((fresh) => [old, fresh] as const));
  const isListed = pairs.some(([old, fresh]) => replacementsOf(old).has(fresh.lemma));
  return !isListed && pairs.some(([old, fresh]) => areAntonyms(old, fresh));
}

/** Why a change can never keep the meaning, whatever a model makes of it. */
export async function refusalOf(change: Change): Promise<string | undefined> {
  const [before, after] = [change.before.toLowerCase(), change.after.toLowerCase()];
  const refusal = factRefusalOf(before, after);
  if (refusal) return refusal;
  if (AUXILIARY.test(before) && AUXILIARY.test(after)) return 'changes the tense or the verb';
  if (areOpposites(before, after)) return 'says the opposite';
  return (await isInName(change)) ? 'breaks a name' : undefined;
}

/** A capital in mid-sentence, or what the tagger takes for part of a person's or a place's name. */
export async function isInName({
  left,
  before,
  right,
}: Pick<Change, 'left' | 'before' | 'right'>): Promise<boolean> {
  if (/^\p{Lu}\p{Ll}/u.test(before) && (/\p{L},? $/u.test(left) || /^ \p{Lu}\p{Ll}/u.test(right)))
    return true;
  const { tags } = await tag(left, before, right);
  return tags.has('LastName') || (tags.has('ProperNoun') && !isDictionaryWord(before));
}

/** The kind of name that `before` is, if it is a whole name on its own. */
export async function nameKindOf({ left, before, right }: Pick<Change, 'left' | 'before' | 'right'>) {
  if (/^\p{Ll}/u.test(before) && isDictionaryWord(before)) return undefined;
  if (ASSISTANTS.includes(before.toLowerCase())) return undefined;
  const previous = /^(.*?)(\p{L}+) $/su.exec(left);
  const next = /^ (\p{L}+)(.*)$/su.exec(right);
  const neighbours = await Promise.all([
    previous && tag(previous[1] ?? '', previous[2] ?? '', ` ${before}${right}`),
    next && tag(`${left}${before} `, next[1] ?? '', next[2] ?? ''),
  ]);
  if (neighbours.some((neighbour) => neighbour?.isName)) return undefined;
  const { tags } = await tag(left, before, right);
  // Only a place where something happens can be another, and only if no second place ties it down.
  if (tags.has('Place')) {
    const others = (await tag('', `${left}town${right}`, '')).tags;
    if (!/\b(in|to|from|at|near) $/i.test(left) || NAMED_PLACES.some((kind) => others.has(kind)))
      return undefined;
  }
  return (Object.keys(NAMES) as (keyof typeof NAMES)[]).find((kind) => tags.has(kind));
}
