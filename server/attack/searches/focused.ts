import { defined } from '../../errors';
import { contains } from '../../text/spans';
import type { Search } from '../parts';

/** About three sentences' worth. */
const MAX_WORDS = 45;

/** On a long text, hides each sentence in turn, and searches only those that the answer rests on. */
export function focused(search: Search): Search {
  return async function* (space, original) {
    if (space.words.length <= MAX_WORDS) return yield* search(space, original);
    const passages = space.passages
      .map((span) => ({ span, words: space.words.filter((word) => contains(span, word)) }))
      .filter(({ words }) => words.length > 0);
    const probes = yield passages.map(({ span }) => space.probe([span], ''));
    const ranked = passages
      .map((passage, index) => ({ ...passage, score: defined(probes[index]).score }))
      .sort((a, b) => b.score - a.score);

    let room = MAX_WORDS;
    const kept = ranked.filter(({ words }) => (room -= words.length) > -words.length);
    const rewrites = async () =>
      (await space.rewrites()).filter(
        (edit) =>
          kept.some(({ span }) => contains(span, edit)) ||
          edit.start === 0 ||
          edit.end >= original.text.trimEnd().length,
      );
    yield* search({ ...space, words: kept.flatMap(({ words }) => words), rewrites }, original);
  };
}
