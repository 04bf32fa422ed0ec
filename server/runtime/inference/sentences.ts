import type { FeatureExtractionPipeline } from '@huggingface/transformers';
import { addScaled, normalise } from '../../numbers';
import { SESSION_OPTIONS } from './sessions';

const extractors = new Map<string, FeatureExtractionPipeline>();

/** A unit vector for each text, from the ready-made quantised ONNX export in `folder`. */
export async function embed(folder: string, texts: string[]): Promise<Float32Array[]> {
  const extractor = extractors.get(folder) ?? (await load(folder));
  extractors.set(folder, extractor);
  const vectors: Float32Array[] = [];
  // The export takes one scale for a whole batch, so only a text run alone gets the same vector every time.
  for (const text of texts) {
    // The pipeline's own pooling adds a seventh to the time.
    const states = await extractor(text);
    const data = states.data as Float32Array;
    const vector = new Float32Array(states.dims.at(-1) ?? 0);
    for (let start = 0; start < data.length; start += vector.length)
      addScaled(vector, data.subarray(start), 1);
    normalise(vector);
    vectors.push(vector);
  }
  return vectors;
}

async function load(folder: string): Promise<FeatureExtractionPipeline> {
  const { env, pipeline } = await import('@huggingface/transformers');
  env.allowRemoteModels = false;
  env.useFSCache = false;
  return pipeline('feature-extraction', folder, { dtype: 'q8', session_options: { ...SESSION_OPTIONS } });
}
