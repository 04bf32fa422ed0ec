import { type InferenceSession, Tensor } from 'onnxruntime-node';
import { badInput, defined } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import type { Tokens } from '../tokenizer/tokenizer';
import { withSession } from './sessions';

const INPUTS = new Map<string, (tokens: Tokens) => number[]>([
  ['input_ids', ({ ids }) => ids],
  ['attention_mask', ({ ids }) => ids.map(() => 1)],
  ['token_type_ids', ({ ids, types }) => types ?? ids.map(() => 0)],
  ['position_ids', ({ ids }) => [...ids.keys()]],
]);

/** The logits of a ready-made ONNX export, one row after another. */
export function runExport(checkpoint: Checkpoint, batch: Tokens[]): Promise<Float32Array> {
  const refusal = (reason: string) =>
    badInput(
      `The ONNX export ${checkpoint.name} ${reason}. Export it with "optimum-cli export onnx --task text-classification".`,
    );
  const feed = (input: InferenceSession.ValueMetadata, tokens: Tokens) => {
    const values = INPUTS.get(input.name)?.(tokens);
    if (!values || !input.isTensor) throw refusal(`takes "${input.name}", which a tokenizer does not give`);
    if (typeof input.shape[1] === 'number') throw refusal(`takes only texts of ${input.shape[1]} tokens`);
    const data = input.type === 'int32' ? Int32Array.from(values) : BigInt64Array.from(values, BigInt);
    return [input.name, new Tensor(data, [1, values.length])] as const;
  };

  return withSession(checkpoint, 'fp32', async (session) => {
    const output = session.outputNames.includes('logits') ? 'logits' : defined(session.outputNames[0]);
    const logits: number[] = [];
    // A quantised export takes one scale for a whole batch, so only a text run alone always gets the same answer.
    for (const tokens of batch) {
      const feeds = Object.fromEntries(session.inputMetadata.map((input) => feed(input, tokens)));
      const { data, dims } = defined((await session.run(feeds, [output]))[output]);
      if (dims.length > 2 || !(data instanceof Float32Array))
        throw refusal(`gives "${output}", which is not a 32-bit score for each label`);
      logits.push(...data);
    }
    return Float32Array.from(logits);
  });
}
