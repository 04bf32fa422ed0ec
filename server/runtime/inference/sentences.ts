import type { FeatureExtractionPipeline } from '@huggingface/transformers';
import { SESSION_OPTIONS } from './encoders';

const extractors = new Map<string, FeatureExtractionPipeline>();

/** A unit vector for each text, from the ready-made quantised ONNX export in `folder`. */
export async function embed(folder: string, texts: string[]): Promise<Float32Array[]> {
  const extractor = extractors.get(folder) ?? (await load(folder));
  extractors.set(folder, extractor);
  const vectors: Float32Array[] = [];
  // The export takes one scale for a whole batch, so only a text run alone gets the same vector every time.
  for (const text of texts) {
    const output = await extractor(text, { pooling: 'mean', normalize: true });
    vectors.push(output.data as Float32Array);
  }
  return vectors;
}

async function load(folder: string): Promise<FeatureExtractionPipeline> {
  const { env, pipeline } = await import('@huggingface/transformers');
  env.allowRemoteModels = false;
  env.useFSCache = false;
  return pipeline('feature-extraction', folder, { dtype: 'q8', session_options: { ...SESSION_OPTIONS } });
}
