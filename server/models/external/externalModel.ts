import type { Input } from '../classifier';
import { inputOf, type Model, type Subject, UNNAMED } from '../model';
import type { ModelSource } from '../source';
import { type Answer, AnswerReader, answersIn } from './answers';
import { type Meter, meteredQueue, storingOf } from './metering';
import type { Transport } from './transport';

/** Asked first, to learn what kind of answer the model gives. */
const OPENING_ROWS = 4;
const GREETING = { text: 'Hello.', field: 'text' };

/** A command or an endpoint, as a Model. `identity` is all that its answers are known to depend on; `meter` outlasts it. */
export async function openExternalModel(
  { name, settings }: ModelSource,
  transport: Transport,
  subjects: readonly Subject[],
  identity: unknown,
  meter: Meter = { sent: 0 },
): Promise<Model> {
  const queue = meteredQueue<Input, Answer>({ name, settings }, meter, transport, async (inputs) =>
    answersIn(await transport.send(inputs), inputs.length, name, settings.answers),
  );
  const jobOf = (input: Input) => ({
    input,
    key: JSON.stringify(input),
    group: String(input.length),
    tokens: 1,
  });

  const opening = (subjects.length > 0 ? subjects.slice(0, OPENING_ROWS) : [GREETING]).map((subject) =>
    jobOf(inputOf(subject.text, subject)),
  );
  const first = await queue.run(opening, {});
  const reader = new AnswerReader(name, settings, first, transport.givesLogits);
  const seen = first
    .map((answer) => reader.read(answer))
    .flatMap((output) => (output.kind === 'label' ? output.label : 'labels' in output ? output.labels : []));
  const labels = [...new Set(seen)].filter((label) => label !== UNNAMED);
  labels.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  const isOrdered = settings.labels ?? labels.every((label, id) => label === `LABEL_${id}`);
  const isOpen = !settings.labels && (reader.isLabelOnly || seen.includes(UNNAMED));

  return {
    name,
    task: reader.task,
    labels: settings.labels ?? labels,
    labelSet: isOpen ? 'open' : isOrdered ? undefined : 'unordered',
    isLabelOnly: reader.isLabelOnly,
    isPartial: seen.includes(UNNAMED),
    ...storingOf(settings, identity),
    readSpan: ({ text }) => Promise.resolve({ start: 0, end: text.length }),
    async predict(texts, { subject, priority, signal, isFresh } = {}) {
      const answers = await queue.run(
        texts.map((text) => jobOf(inputOf(text, subject))),
        { priority, signal, isFresh },
      );
      return answers.map((answer) => reader.read(answer));
    },
  };
}
