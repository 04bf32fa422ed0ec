import { z } from 'zod/mini';
import { described, name } from '../json';
import { TASKS } from './model';
import { TEXT_GOALS } from './tasks/textGoals';

const names = z.array(name).check(z.minLength(1));
const count = z.int().check(z.positive());
const amount = z.number().check(z.positive());

/** All that can be said of a model besides where it is. */
export const settingsSchema = z.strictObject({
  thresholds: described(
    z.record(name, z.number()),
    'The score from which each of these labels is the answer.',
  ),
  abstainBelow: described(amount.check(z.lt(1)), 'Under this probability, the answer is "abstain".'),
  same: described(z.array(names.check(z.minLength(2))), 'Groups of labels that count as one.'),
  from: described(names, 'Only flips away from these labels count.'),
  to: described(names, 'Only flips to these labels count. For a number: "lower" or "higher".'),
  tolerance: described(amount, 'How far a number, or the measure of a goal, must move to count as flipped.'),
  goal: described(name, `For a model that writes: ${TEXT_GOALS.join(', ')}. For entities: "no TYPE".`),
  maxTokens: described(count, 'The input length used in production, with special tokens.'),

  task: described(z.enum(TASKS), 'What the scores mean, where the model does not say.'),
  labels: described(
    names,
    'The labels of a zero-shot model or a prompt, or of scores that come without names.',
  ),
  hypothesis: described(
    name.check(z.includes('{}')),
    'What a zero-shot model is asked. {} stands for the label.',
  ),

  prompt: described(
    name,
    'For a generative model: a prompt file, FILE#CONSTANT, or a template with {{variables}}.',
  ),
  maxReplyTokens: described(count, "The longest reply, in place of the prompt file's."),
  temperature: described(
    z.number().check(z.nonnegative()),
    "A chat server's, in place of the prompt file's.",
  ),

  headers: described(
    z.record(name, z.string()),
    'Sent with each request. {{key}} stands for the key of that host.',
  ),
  body: described(
    z.unknown(),
    'The request to a plain URL, with "{{texts}}", or {{text}} and {{text_pair}}.',
  ),
  answers: described(name, 'A JMESPath to the answers in the response.'),
  input: described(name, 'The name of the KServe tensor or the MLflow column that takes the text.'),
  batchSize: described(count, 'The most texts in a request.'),
  concurrency: described(count, 'The most requests at once.'),
  requestsPerMinute: described(amount, 'A rate limit, which retries count against.'),
  timeoutSeconds: described(amount, 'How long to wait for one response.'),
  retries: described(z.int().check(z.nonnegative()), 'How often a failed request is sent again.'),
  maxQueries: described(count, 'The most texts to send in one run or editor window.'),
  version: described(name, 'Lets the results of a command or an endpoint be stored until this changes.'),
});

export type ModelSettings = z.infer<typeof settingsSchema>;
