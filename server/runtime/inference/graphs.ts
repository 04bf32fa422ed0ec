import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { defined } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import type { EncoderConfig } from '../checkpoint/encoderConfig';
import { Layers } from '../graph/layers';
import { buildGraph, TASKS } from '../graph/tasks';
import { WeightFile } from '../graph/weightFile';
import { openWeights } from '../weights/weights';
import { WORD_TABLE_FILE } from './wordTable';

/** Writes a graph for each precision into `folder`, with the weights that they share. */
export async function writeGraphs(
  checkpoint: Checkpoint,
  encoder: EncoderConfig,
  folder: string,
): Promise<void> {
  const { task } = checkpoint.config;
  const weights = await openWeights(checkpoint, encoder.names);
  writeFileSync(path.join(folder, WORD_TABLE_FILE), weights.get(`${encoder.names.words}.weight`).read());
  const file = new WeightFile(folder);
  for (const precision of defined(TASKS[task]).precisions) {
    const graph = buildGraph(new Layers(encoder, weights, file, precision), task);
    writeFileSync(path.join(folder, `${precision}.onnx`), graph);
  }
}
