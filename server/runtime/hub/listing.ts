import { existsSync } from 'node:fs';
import path from 'node:path';
import type { z } from 'zod/mini';
import { badInput } from '../../errors';
import { readModelJson } from '../../json';

/** The files of a folder or of a repository on the hub. Callers must let its errors through. */
export interface Listing {
  /** What to call it in a message. */
  place: string;
  /** Those of `names` that it has, in their order. */
  present(names: readonly string[]): string[];
  /** Only for a file that is present. */
  json<T>(name: string, schema: z.ZodMiniType<T>): T;
}

/** Names the files that a model needs, in the order to fetch them. Throws for a model that is of no use. */
export type Manifest = (listing: Listing) => string[];

export function folderListing(folder: string): Listing {
  return {
    place: folder,
    present: (names) => names.filter((name) => existsSync(path.join(folder, name))),
    json: (name, schema) => readModelJson(path.join(folder, name), schema),
  };
}

export function requireFiles(listing: Listing, names: string[]): void {
  const present = listing.present(names);
  const missing = names.find((name) => !present.includes(name));
  if (missing) throw badInput(`${listing.place} has no ${missing}. Use a whole copy of the model.`);
}

export function neededFiles(listing: Listing, manifest: Manifest): string[] {
  const names = manifest(listing);
  requireFiles(listing, names);
  return names;
}
