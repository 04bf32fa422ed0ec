import path from 'node:path';
import { z } from 'zod/mini';
import { badInput } from '../../errors';
import { parseRepository } from '../hub/cache';
import { expandHome } from '../hub/environment';
import { folderListing, type Listing } from '../hub/listing';
import type { Location } from './checkpoint';
import { ADAPTER_CONFIG_FILE, WEIGHT_FILES } from './files';

const adapterSchema = z.looseObject({
  peft_type: z.string(),
  task_type: z.nullish(z.string()),
  base_model_name_or_path: z.nullish(z.string()),
  revision: z.nullish(z.string()),
  init_lora_weights: z._default(z.union([z.boolean(), z.string()]), true),
  lora_alpha: z._default(z.number(), 8),
  alpha_pattern: z.nullish(z.record(z.string(), z.number())),
  use_rslora: z.nullish(z.boolean()),
});
export type AdapterConfig = z.infer<typeof adapterSchema>;

/** The others, such as PiSSA and LoftQ, alter the base's weights before training. */
const HARMLESS_STARTS = [true, false, 'gaussian', 'eva', 'orthogonal'];
/** With any of these, an adapter is more than a sum with the base's weights. */
const UNSUPPORTED_SETTINGS = [
  'layer_replication',
  'target_parameters',
  'trainable_token_indices',
  'use_qalora',
  'use_bdlora',
  'alora_invocation_tokens',
  'arrow_config',
];

export function unsupportedAdapter(modelName: string, reason: string) {
  return badInput(
    `The adapter ${modelName} is not supported: ${reason}. Merge it with model.merge_and_unload().save_pretrained(folder), and name that folder.`,
  );
}

export function readAdapterConfig(listing: Listing, modelName: string): AdapterConfig {
  const config = listing.json(ADAPTER_CONFIG_FILE, adapterSchema);
  if (config.task_type && config.task_type !== 'SEQ_CLS') {
    throw badInput(
      `The adapter ${modelName} does not classify texts: its task_type is "${config.task_type}". Use one trained for SEQ_CLS.`,
    );
  }
  const refusal = (reason: string) => unsupportedAdapter(modelName, reason);
  if (config.peft_type !== 'LORA') throw refusal(`its peft_type is "${config.peft_type}", not LORA`);
  if (!HARMLESS_STARTS.includes(config.init_lora_weights))
    throw refusal(`its init_lora_weights is "${String(config.init_lora_weights)}"`);
  // Each is run as a regular expression, and a repeated group could take for ever.
  if (Object.keys(config.alpha_pattern ?? {}).some((pattern) => /\)[*+{]|([*+{].*){5}/.test(pattern)))
    throw refusal('a key of its alpha_pattern has too many repeats');
  const setting = UNSUPPORTED_SETTINGS.find((name) => config[name]);
  if (setting) throw refusal(`it sets ${setting}`);
  return config;
}

/**
 * A relative path starts from wherever training ran, which is most often a folder above the adapter.
 * One from the hub was trained elsewhere, so it has no say over this machine's folders.
 */
export function locateBase(config: AdapterConfig, adapter: Location, modelName: string): Location {
  const base = config.base_model_name_or_path ?? '';
  // Windows would connect to a network share just to see whether it exists.
  const own = 'folder' in adapter && base && !/^[\\/]{2}/.test(base) ? path.resolve(adapter.folder) : '';
  for (let start = own, tried = ''; start !== tried; start = path.dirname(start)) {
    const folder = path.resolve(start, expandHome(base));
    if (folderListing(folder).present(WEIGHT_FILES).length > 0) return { folder };
    tried = start;
  }
  const repository = parseRepository(config.revision ? `${base}@${config.revision}` : base);
  if (repository) return { repository };
  throw badInput(
    `The base of the adapter ${modelName}, "${base}", is neither a model folder nor a hub id. Correct base_model_name_or_path in its ${ADAPTER_CONFIG_FILE}.`,
  );
}
