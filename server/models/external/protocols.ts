import { z } from 'zod/mini';
import { badInput } from '../../errors';
import type { Input } from '../classifier';
import type { ModelSettings } from '../settings';
import { BATCH_SIZE, plainInput } from './transport';

export const HUGGING_FACE_ORIGIN = 'https://router.huggingface.co';
/** More than any classifier has, or Hugging Face returns only its first five. */
const ALL_LABELS = 1000;

export interface Call {
  inputs: readonly Input[];
  settings: ModelSettings;
  key: string;
  /** What a GET on the model's own path gives, if anything. */
  metadata: () => Promise<unknown>;
}

/** One kind of server. */
export interface Protocol {
  /** Added to a URL that does not end with it. */
  path?: string;
  batchSize(settings: ModelSettings): number;
  request(call: Call): unknown;
  /** Where the answers are in a response, unless the user says. */
  answers?(response: unknown, call: Call): unknown;
  givesLogits?(settings: ModelSettings): boolean;
}

const wantsRawScores = ({ task = 'single-label' }: ModelSettings) => task !== 'single-label';

const tei: Protocol = {
  path: '/predict',
  batchSize: () => BATCH_SIZE,
  // Each text is in a list of its own, since two bare texts would be read as one pair.
  request: ({ inputs, settings }) => ({ inputs, truncate: true, raw_scores: wantsRawScores(settings) }),
  givesLogits: wantsRawScores,
};

const hf: Protocol = {
  batchSize: () => 1,
  request({ inputs }) {
    const items = inputs.map(([text, second]) => (second === undefined ? text : { text, text_pair: second }));
    return { inputs: items.length > 1 ? items : items[0], parameters: { top_k: ALL_LABELS } };
  },
};

const tensorSchema = z.object({ name: z.string(), shape: z.array(z.int()) });
const metadataSchema = z.object({ inputs: z.array(tensorSchema) });
const inferenceSchema = z.object({ outputs: z.array(z.object({ data: z.array(z.unknown()) })) });

const kserve: Protocol = {
  path: '/infer',
  batchSize: () => BATCH_SIZE,
  async request({ inputs, settings, metadata }) {
    const tensors = settings.input ? [] : (metadataSchema.safeParse(await metadata()).data?.inputs ?? []);
    const names = [settings.input ?? 'text', 'text_pair'];
    return {
      inputs: inputs[0]?.map((_, position) => ({
        name: tensors[position]?.name ?? names[position],
        shape: tensors[position]?.shape.length === 2 ? [inputs.length, 1] : [inputs.length],
        datatype: 'BYTES',
        data: inputs.map((input) => input[position]),
      })),
    };
  },
  answers(response, { inputs }) {
    // Scores say more than a label, and are the widest output.
    const [data] = (inferenceSchema.safeParse(response).data?.outputs ?? [])
      .map((output) => output.data.flat(2))
      .sort((a, b) => b.length - a.length);
    if (!data || data.length % inputs.length > 0) return response;
    const width = data.length / inputs.length;
    return inputs.map((_, row) => data.slice(row * width, (row + 1) * width));
  },
};

const mlflow: Protocol = {
  path: '/invocations',
  batchSize: () => BATCH_SIZE,
  request({ inputs, settings: { input } }) {
    const isPair = inputs[0]?.length === 2;
    if (!isPair && !input) return { inputs: inputs.map(plainInput) };
    return {
      dataframe_split: { columns: [input ?? 'text', ...(isPair ? ['text_pair'] : [])], data: inputs },
    };
  },
};

const TEXTS = '{{texts}}';
const ONE_TEXT = /\{\{text(_pair)?\}\}/g;
const takesBatches = ({ body = TEXTS }: ModelSettings) => JSON.stringify(body).includes(`"${TEXTS}"`);

const json: Protocol = {
  batchSize: (settings) => (takesBatches(settings) ? BATCH_SIZE : 1),
  request({ inputs, settings, key }) {
    const template = JSON.stringify(settings.body ?? { texts: TEXTS });
    const [input = []] = inputs;
    if (!takesBatches(settings) && new Set(template.match(ONE_TEXT)).size !== input.length) {
      const needed = input.length > 1 ? 'both {{text}} and {{text_pair}}' : '{{text}} without {{text_pair}}';
      throw badInput(`The model's "body" must have "${TEXTS}", or ${needed}.`);
    }
    const values = { text: input[0], text_pair: input[1], key };
    // Filled in value by value, so that a text can neither break the JSON nor be read as a placeholder.
    const fill = (text: string) =>
      text.replace(/\{\{(text|text_pair|key)\}\}/g, (_, name: keyof typeof values) => values[name] ?? '');
    return JSON.parse(template, (_, value: unknown) =>
      value === TEXTS ? inputs.map(plainInput) : typeof value === 'string' ? fill(value) : value,
    ) as unknown;
  },
};

export const PROTOCOLS = { tei, hf, kserve, mlflow, json };
export type ProtocolName = keyof typeof PROTOCOLS;

export function isProtocol(name: string): name is ProtocolName {
  return Object.hasOwn(PROTOCOLS, name);
}

export function endpointUrl(protocol: ProtocolName, address: string): URL {
  const isHubId = protocol === 'hf' && /^[\w-][\w.-]*(\/[\w-][\w.-]*)?$/.test(address);
  const text = isHubId ? `${HUGGING_FACE_ORIGIN}/hf-inference/models/${address}` : address;
  if (!/^https?:\/\//.test(text) || !URL.canParse(text))
    throw badInput(`A model's endpoint needs a whole URL, such as ${protocol}:http://localhost:8080.`);
  const url = new URL(text);
  const { path } = PROTOCOLS[protocol];
  if (path) url.pathname = url.pathname.replace(new RegExp(`(${path})?/*$`), path);
  return url;
}
