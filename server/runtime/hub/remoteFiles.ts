import { defined } from '../../errors';
import { readModelJson } from '../../json';
import type { Repository } from './cache';
import type { HubClient, RemoteFile } from './client';
import { type Listing, type Manifest, neededFiles } from './listing';

/** Interrupts a manifest that has asked something which only the hub can answer. */
class Unanswered extends Error {
  constructor(readonly answered: Promise<unknown>) {
    super();
  }
}

/**
 * Finds the files that a manifest needs of a repository. A manifest is synchronous, so that it serves folders too:
 * here it is run again after each of the hub's answers, until it has nothing new to ask.
 */
export function remoteFileFinder(client: HubClient, repository: Repository) {
  const described = new Map<string, RemoteFile | undefined>();
  const texts = new Map<string, string>();
  let commit: string | undefined;

  async function describe(names: string[]): Promise<void> {
    const files = await Promise.all(
      names.map((name) => client.describe(name, commit ?? repository.revision)),
    );
    names.forEach((name, index) => described.set(name, files[index]));
    commit ??= files.find(Boolean)?.commit;
    if (!commit) throw client.notFound();
  }

  const listing: Listing = {
    place: repository.id,
    present(names) {
      const unknown = names.filter((name) => !described.has(name));
      if (unknown.length > 0) throw new Unanswered(describe(unknown));
      return names.filter((name) => described.get(name));
    },
    json(name, schema) {
      if (texts.has(name)) return readModelJson(`${name} of ${repository.id}`, schema, texts.get(name));
      throw new Unanswered(client.read(defined(described.get(name))).then((text) => texts.set(name, text)));
    },
  };
  return async (manifest: Manifest): Promise<RemoteFile[]> => {
    for (;;) {
      try {
        return neededFiles(listing, manifest).map((name) => defined(described.get(name)));
      } catch (error) {
        if (!(error instanceof Unanswered)) throw error;
        await error.answered;
      }
    }
  };
}
