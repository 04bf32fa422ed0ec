import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { defined } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import type { StackConfig } from '../checkpoint/stackConfig';
import { Layers } from '../graph/layers';
import { buildGraph, type EncoderTask, TASKS } from '../graph/tasks';
import { type StoredTensor, WeightFile } from '../graph/weightFile';
import { buildDecoder, buildEncoder, buildVocabulary } from '../graph/writerGraphs';
import type { LazyTensor } from '../weights/tensors';
import { openWeights } from '../weights/weights';
import { OUTPUT_BIAS_FILE, OUTPUT_TABLE_FILE, WORD_TABLE_FILE } from './wordTable';

/** Writes a model's graphs for each precision into `folder`, with the weights that they share. */
export async function writeGraphs(checkpoint: Checkpoint, folder: string): Promise<void> {
  const { task } = checkpoint.config;
  const graphs = await (task === 'write'
    ? writerGraphs(checkpoint, folder)
    : encoderGraphs(checkpoint, task, folder));
  for (const [name, graph] of graphs) writeFileSync(path.join(folder, `${name}.onnx`), graph);
}

async function encoderGraphs(checkpoint: Checkpoint, task: EncoderTask, folder: string) {
  const encoder = defined(checkpoint.config.encoder);
  const weights = await openWeights(checkpoint, encoder.names);
  writeTable(folder, WORD_TABLE_FILE, weights.get(`${encoder.names.words}.weight`));
  const file = new WeightFile(folder);
  return new Map<string, Uint8Array>(
    TASKS[task].precisions.map((precision) => [
      precision,
      buildGraph(new Layers(encoder, weights, file, precision), task),
    ]),
  );
}

async function writerGraphs(checkpoint: Checkpoint, folder: string) {
  const { storage, encoder, decoder, output } = defined(checkpoint.config.writer);
  const weights = await openWeights(checkpoint, storage);
  const words = writeTable(folder, WORD_TABLE_FILE, weights.get(`${storage.words}.weight`));
  const table = output.table
    ? writeTable(folder, OUTPUT_TABLE_FILE, weights.get(`${output.table}.weight`))
    : words;
  const [size = 0] = table.shape;
  const bias =
    output.bias && weights.has(output.bias)
      ? weights.get(output.bias)
      : { shape: [size], read: () => new Float32Array(size) };
  const graphs = new Map([
    ['vocabulary', buildVocabulary(table, writeTable(folder, OUTPUT_BIAS_FILE, bias))],
  ]);

  const file = new WeightFile(folder);
  for (const precision of ['fp32', 'int8'] as const) {
    const layersOf = (config: StackConfig) => new Layers(config, weights, file, precision);
    if (encoder) graphs.set(`encoder-${precision}`, buildEncoder(layersOf(encoder), decoder));
    graphs.set(`decoder-${precision}`, buildDecoder(layersOf(decoder), output.scale));
  }
  return graphs;
}

/** A table has a file to itself, from which single rows can be read. */
function writeTable(folder: string, location: string, table: LazyTensor): StoredTensor {
  const values = table.read();
  writeFileSync(path.join(folder, location), values);
  return {
    arrayType: values.constructor.name,
    shape: table.shape,
    location,
    offset: 0,
    length: values.byteLength,
  };
}
