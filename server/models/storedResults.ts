import { storageKey } from '../installation';
import type { Model, Subject } from './model';
import { stored } from '../store';

/** What a model gave for `question`, from disk where the model always gives the same and the user allows it. */
export function storedFor<T>(
  { cacheKey, deterministic }: Pick<Model, 'cacheKey' | 'deterministic'>,
  { cache }: { cache?: boolean },
  question: unknown,
  compute: () => Promise<T>,
  stillHolds?: (value: T) => boolean,
): Promise<T> {
  if (cache === false || !deterministic) return compute();
  return stored('results', storageKey(cacheKey, question), compute, stillHolds);
}

/** Like `storedFor`, for a result that also depends on what `oracle` says. Only a change in what was asked of it outdates the result. */
export async function storedAsking<Question extends unknown[], T>(
  model: Pick<Model, 'cacheKey' | 'deterministic'>,
  options: { cache?: boolean },
  question: unknown,
  oracle: (...asked: Question) => boolean,
  compute: (ask: (...asked: Question) => boolean) => Promise<T>,
): Promise<T> {
  const record = async () => {
    const answers: [Question, boolean][] = [];
    const result = await compute((...asked) => {
      const answer = oracle(...asked);
      answers.push([asked, answer]);
      return answer;
    });
    return { result, answers };
  };
  const { result } = await storedFor(model, options, question, record, ({ answers }) =>
    answers.every(([asked, answer]) => oracle(...asked) === answer),
  );
  return result;
}

/** All of a row that a result depends on, besides its label. */
export function subjectKey(subject: Subject): string {
  const { text, field, pair, fields, entities, isTagged, references, partOf, values, checks } = subject;
  return JSON.stringify([text, field, pair, fields, entities, isTagged, references, partOf, values, checks]);
}
