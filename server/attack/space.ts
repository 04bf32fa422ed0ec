import { type Edit, isEdited, variantOf } from '../text/edits';
import { protectedSpansOf } from '../text/protectedSpans';
import { Random } from '../text/random';
import { contains, overlaps, type Span } from '../text/spans';
import type { Word } from '../text/words';
import type { Recipe, SearchSpace } from './parts';

/** A run of characters longer than this is data, not a word, and would have a candidate for each. */
const MAX_EDITED_LENGTH = 100;

export interface Subject {
  text: string;
  /** The column that the text came from. */
  field: string;
}

/** The variants of `subject` that `recipe` allows, with edits only inside `read`. */
export function searchSpace(
  { text, field }: Subject,
  recipe: Recipe,
  { read, maxEdits, seed }: { read: Span; maxEdits: number; seed: number },
): SearchSpace {
  const random = new Random(seed, text);
  const allWords = recipe.split(text);
  const protectedSpans = protectedSpansOf(text);
  const isEditable = (word: Word) =>
    contains(read, word) &&
    word.text.length <= MAX_EDITED_LENGTH &&
    !protectedSpans.some((span) => overlaps(span, word)) &&
    recipe.constraints.every((constraint) => constraint.allowsWord?.(word) ?? true);
  const editOf = ({ start, end }: Word, replacement: string, kind: string): Edit => ({
    field,
    start,
    end,
    replacement,
    kind,
  });

  return {
    words: allWords.filter(isEditable),
    maxEdits,
    random,
    editsOf(word) {
      const kinds = new Map<string, string>();
      for (const { replacement, kind } of recipe.transformations.flatMap((transform) =>
        transform(word.text, random),
      )) {
        if (replacement !== word.text && !kinds.has(replacement)) kinds.set(replacement, kind);
      }
      return Array.from(kinds, ([replacement, kind]) => editOf(word, replacement, kind));
    },
    extend(base, edits) {
      if (base.edits.length >= maxEdits) return [];
      return edits
        .filter((edit) => !isEdited(base, edit))
        .map((edit) => variantOf(text, [...base.edits, edit]))
        .filter((variant) =>
          recipe.constraints.every((constraint) => constraint.allowsVariant?.(variant, text) ?? true),
        );
    },
    probe: (word, replacement) => ({
      ...variantOf(text, [editOf(word, replacement, 'probe')]),
      isProbe: true,
    }),
    excerpt({ start, end, replacement }) {
      const from = allWords.findLast((word) => word.end <= start)?.start ?? start;
      const to = allWords.find((word) => word.start >= end)?.end ?? end;
      return { text: text.slice(from, start) + replacement + text.slice(end, to), edits: [], isProbe: true };
    },
  };
}
