import { articleIn, slotAt } from '../../language/judge/changes';
import { articleFor } from '../../language/judge/lexicalFeatures';
import { casedLike } from '../../text/casing';
import type { Replacement } from '../../text/edits';
import type { Span } from '../../text/spans';

/** `words` in the place and the case of those at `span`, and with the "a" or "an" before them if that has to change. */
export function fittingReplacement(text: string, { start, end }: Span, words: string): Replacement {
  const replacement = casedLike(text.slice(start, end), words);
  const { left } = slotAt(text, { start, end });
  const article = articleIn(left);
  if (!article || article.text.toLowerCase() === articleFor(words)) return { start, end, replacement };
  return {
    start: start - left.length + article.start,
    end,
    replacement: `${casedLike(article.text, articleFor(words))} ${replacement}`,
  };
}
