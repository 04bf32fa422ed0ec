import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

/** The Hugging Face settings that Python's huggingface_hub reads, with its defaults. */
export function hubEnvironment() {
  const { env } = process;
  const home = expandHome(env.HF_HOME || path.join(env.XDG_CACHE_HOME || '~/.cache', 'huggingface'));
  const tokenFile = expandHome(env.HF_TOKEN_PATH || path.join(home, 'token'));
  return {
    cache: expandHome(env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || path.join(home, 'hub')),
    endpoint: (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, ''),
    offline: /^(1|on|yes|true)$/i.test(env.HF_HUB_OFFLINE ?? ''),
    token: () => (env.HF_TOKEN || (existsSync(tokenFile) ? readFileSync(tokenFile, 'utf8') : '')).trim(),
  };
}

export function expandHome(file: string): string {
  return /^~($|[\\/])/.test(file) ? path.join(homedir(), file.slice(1)) : file;
}
