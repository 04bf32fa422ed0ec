import { statSync } from 'node:fs';
import path from 'node:path';
import { badInput } from '../errors';
import { parseRepository, type Repository } from '../runtime/hub/cache';
import { expandHome } from '../runtime/hub/environment';

export const DEMONSTRATION_MODEL = 'distilbert/distilbert-base-uncased-finetuned-sst-2-english';

/** Where a model comes from. `name` is what findings call it. */
export type ModelSource = { name: string } & ({ folder: string } | { repository: Repository });

/** Reads what a user typed: a folder, relative to `base`, or else a hub id. */
export function locateModel(text: string, base: string): ModelSource {
  if (!text.trim()) throw badInput('The model name is empty. Give a folder, or a hub id such as owner/name.');
  const folder = path.resolve(base, expandHome(text));
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return { name: text, folder };
  if (stats) throw badInput(`${folder} is a file. Name the model's folder, which holds its config.json.`);

  const repository = parseRepository(text);
  if (!repository) {
    throw badInput(
      `There is no model folder ${folder}. Correct the path, or give a hub id such as owner/name.`,
    );
  }
  return { name: text, repository };
}
