import { badInput, defined } from '../../errors';
import { hashOf } from '../../installation';
import type { LabelledSubject } from '../../models/distinctRows';
import { ABSTAIN } from '../../models/labelNames';
import type { Model, ModelOutput, QueryOptions, Subject } from '../../models/model';
import { ModelRegistry } from '../../models/registry';
import { Corpus } from '../corpus/corpus';
import { shortageIn } from './againstReference';
import { Flagger, type FlaggerOptions } from './flagger';
import { checkFlags, raisedIn, TEXT_FLAGS } from './flags';

/** Quickest first. */
const ORDER = ['malformed', 'ood', 'unnatural'] as const satisfies (typeof TEXT_FLAGS)[number][];

export interface GuardOptions extends Omit<FlaggerOptions, 'model' | 'reference'> {
  /** The rows that inputs should be like, such as the training set. Without them, `ood` flags nothing. */
  reference?: Corpus | readonly (LabelledSubject | string)[];
  only?: readonly (typeof TEXT_FLAGS)[number][];
  /** Where the helper models run. By default the guard has one of its own. */
  registry?: ModelRegistry;
}

/** The model, except that it answers `abstain` to a flagged text. Approximate queries, which only steer a search, are not checked. */
export function guard(model: Model, options: GuardOptions = {}): Model {
  const { registry = new ModelRegistry(), only = TEXT_FLAGS, reference: rows } = options;
  checkFlags(only, TEXT_FLAGS);
  const reference =
    rows instanceof Corpus
      ? rows
      : rows && new Corpus(registry, { name: 'the reference', examples: rows.map(subjectOf) });
  const flagger = new Flagger(registry, { ...options, reference, model });
  const shortage = reference && only.includes('ood') && shortageIn(reference, options.falseAlarmRate);
  if (shortage) throw badInput(`The guard cannot flag ood: ${shortage}`);

  const refusalOf = async (
    subject: Subject,
    { priority, signal }: QueryOptions,
  ): Promise<ModelOutput | undefined> => {
    for (const name of ORDER.filter((each) => only.includes(each))) {
      const [raised] = raisedIn(await flagger.flag(subject, { only: [name], priority, signal }));
      if (raised)
        return { kind: 'label', label: ABSTAIN, refusal: { flag: name, reason: defined(raised.reason) } };
    }
    return undefined;
  };
  return {
    ...model,
    get cacheKey() {
      return hashOf([flagger.cacheKey, only]);
    },
    async predict(texts, query = {}) {
      if (query.approximate) return model.predict(texts, query);
      const refusals = await Promise.all(
        texts.map((text) => refusalOf(withText(query.subject, text), query)),
      );
      // A flagged text is not sent on.
      const passed = texts.filter((_, index) => !refusals[index]);
      const outputs = (await model.predict(passed, query)).values();
      return refusals.map((refusal) => refusal ?? defined(outputs.next().value));
    },
  };
}

function subjectOf(row: LabelledSubject | string): LabelledSubject {
  return typeof row === 'string' ? { text: row, field: 'text' } : row;
}

/** A variant, with its row still named so that the row does not vouch for it. */
function withText(subject: Subject | undefined, text: string): Subject {
  if (!subject || subject.text === text) return subject ?? { text, field: 'text' };
  const { field, pair, fields, partOf = subject.text } = subject;
  // An entity is never edited, so it has only moved.
  const entities = subject.entities?.flatMap(({ start, end }) => {
    const moved = text.indexOf(subject.text.slice(start, end));
    return moved < 0 ? [] : { start: moved, end: moved + end - start };
  });
  return { text, field, pair, fields, partOf, entities };
}
