import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod/mini';
import { badInput } from '../../errors';
import { readModelJson } from '../../json';
import type { Checkpoint } from './checkpoint';
import { CONFIG_FILE, GENERATION_FILE } from './files';

const whole = z.nullish(z.int());
const ids = z.nullish(z.union([z.int(), z.array(z.int())]));
const generationSchema = z.object({
  bos_token_id: whole,
  decoder_start_token_id: whole,
  forced_bos_token_id: whole,
  eos_token_id: ids,
  forced_eos_token_id: ids,
  suppress_tokens: ids,
  min_length: whole,
  min_new_tokens: whole,
  no_repeat_ngram_size: whole,
  repetition_penalty: z.nullish(z.number().check(z.positive())),
});

/** The settings of a checkpoint that change what greedy decoding writes. */
export interface DecodingRules {
  /** What the decoder of a model with an encoder starts from, and the token that it must write first. */
  start: number[];
  forcedFirst: number[];
  ends: number[];
  /** Whether an end takes the place of the last token that the limit allows. */
  forcesEnd: boolean;
  suppressed: number[];
  /** Counts all that the decoder has read. `leastNewTokens` counts only the reply, and overrules it. */
  leastLength: number;
  leastNewTokens?: number;
  /** No run of this many tokens may come twice. Zero allows any. */
  unrepeatedRun: number;
  repetitionPenalty: number;
}

export function readDecodingRules({ tokenizerFolder: folder, name, config }: Checkpoint): DecodingRules {
  // Older checkpoints keep these settings in config.json.
  const file = existsSync(path.join(folder, GENERATION_FILE)) ? GENERATION_FILE : CONFIG_FILE;
  const settings = readModelJson(path.join(folder, file), generationSchema);
  const listOf = (value: z.infer<typeof ids>) => [value ?? []].flat();
  const hasEncoder = !!config.writer?.encoder;
  const start = hasEncoder ? listOf(settings.decoder_start_token_id ?? settings.bos_token_id) : [];
  if (hasEncoder && start.length === 0)
    throw badInput(`${name} does not say how a reply starts. Set decoder_start_token_id in its ${file}.`);
  return {
    start,
    forcedFirst: hasEncoder ? listOf(settings.forced_bos_token_id) : [],
    ends: listOf(settings.eos_token_id),
    forcesEnd: listOf(settings.forced_eos_token_id).length > 0,
    suppressed: listOf(settings.suppress_tokens),
    leastLength: settings.min_length ?? 0,
    leastNewTokens: settings.min_new_tokens ?? undefined,
    unrepeatedRun: settings.no_repeat_ngram_size ?? 0,
    repetitionPenalty: settings.repetition_penalty ?? 1,
  };
}
