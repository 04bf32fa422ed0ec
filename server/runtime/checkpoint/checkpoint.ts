import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { badInput } from '../../errors';
import { cacheFolder, hashOf, storageKey } from '../../installation';
import { TOKENIZER_FILES } from '../tokenizer/files';
import { CONFIG_FILE, type EncoderConfig, readEncoderConfig, type Task, WEIGHTS_FILE } from './config';

/** A model on disk, as it stood when it was opened. Plain data: it crosses to the inference process. */
export interface Checkpoint {
  name: string;
  folder: string;
  config: EncoderConfig;
  /** Changes when any file of the model does. */
  fingerprint: string;
  /** Where its ONNX graphs and their weights are kept. */
  preparedFolder: string;
}

export function missingWeightsMessage(name: string): string {
  return `${name} has no ${WEIGHTS_FILE}, the only form of weights supported. Save it as one file with model.save_pretrained(folder, max_shard_size="50GB").`;
}

export function fingerprintOf(folder: string): string {
  const stamps = [CONFIG_FILE, WEIGHTS_FILE, ...TOKENIZER_FILES].map((file) => {
    const stats = statSync(path.join(folder, file), { throwIfNoEntry: false });
    // Archives and `cp -p` set the modification time back, but nothing sets the change time back.
    return [stats?.size, stats?.mtimeMs, stats?.ctimeMs];
  });
  return JSON.stringify([folder, stamps]);
}

export function openCheckpoint(folder: string, name: string, task: Task = 'classify'): Checkpoint {
  if (!existsSync(path.join(folder, CONFIG_FILE))) {
    throw badInput(
      `${folder} has no ${CONFIG_FILE}. Name the folder that save_pretrained wrote the model to.`,
    );
  }
  const config = readEncoderConfig(folder, name, task);
  if (!existsSync(path.join(folder, WEIGHTS_FILE))) throw badInput(missingWeightsMessage(name));
  const fingerprint = fingerprintOf(folder);
  const preparedFolder = path.join(
    cacheFolder('models'),
    hashOf(folder),
    `${hashOf(fingerprint)}-${storageKey()}`,
  );
  return { name, folder, config, fingerprint, preparedFolder };
}
