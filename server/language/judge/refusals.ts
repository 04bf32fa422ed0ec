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

/** Why a change can never keep the meaning, whatever a model makes of it. */
export async function refusalOf(change: Change): Promise<string | undefined> {
  const [before, after] = [change.before.toLowerCase(), change.after.toLowerCase()];
  const differsIn = (pattern: RegExp, trait: (matches: string[]) => unknown) => {
    const traitOf = (words: string) =>
      trait(
        plainTokensOf(words)
          .map(({ key }) => key)
          .filter((key) => pattern.test(key)),
      );
    return traitOf(before) !== traitOf(after);
  };
  if (!before || !after) return 'adds or removes all of the text';
  if (differsIn(NEGATION, ({ length }) => length)) return 'changes a negation';
  if (differsIn(/\d/, (numbers) => numbers.join())) return 'changes a number';
  if (differsIn(/[\p{S}%]|^(@|https?:)/u, (symbols) => symbols.join()))
    return 'changes a symbol, a link or a handle';

  const pairs = readingsOf(before).flatMap((old) => readingsOf(after).map((fresh) => [old, fresh] as const));
  const isListed = pairs.some(([old, fresh]) => replacementsOf(old).has(fresh.lemma));
  if (!isListed && pairs.some(([old, fresh]) => areAntonyms(old, fresh))) return 'says the opposite';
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
  const previous = /^(.*?)(\p{L}+) $/su.exec(left);
  const next = /^ (\p{L}+)(.*)$/su.exec(right);
  const neighbours = await Promise.all([
    previous && tag(previous[1] ?? '', previous[2] ?? '', ` ${before}${right}`),
    next && tag(`${left}${before} `, next[1] ?? '', next[2] ?? ''),
  ]);
  if (neighbours.some((neighbour) => neighbour?.isName)) return undefined;
  const { tags } = await tag(left, before, right);
  return (Object.keys(NAMES) as (keyof typeof NAMES)[]).find((kind) => tags.has(kind));
}
