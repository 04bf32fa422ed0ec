import type { Entity } from '../../documents/records';
import { joinLabels } from '../../text/labelLists';

/** The names that data sets and models give to one type. */
const SPELLINGS = [
  ['per', 'pers', 'person'],
  ['loc', 'location'],
  ['org', 'organization', 'organisation', 'corporation'],
  ['misc', 'miscellaneous'],
];

export type NamedEntity = Pick<Entity, 'type'> & { text: string };

/** The one of `types` that `name` stands for. */
export function findType(types: readonly string[], name: string): string | undefined {
  const plain = name.toLowerCase();
  const spellings = [plain, ...(SPELLINGS.find((group) => group.includes(plain)) ?? [])];
  return spellings.flatMap((spelling) => types.filter((type) => type.toLowerCase() === spelling))[0];
}

/** For example `Ada Lovelace [PER], London [LOC]`. */
export function describeEntities(entities: readonly NamedEntity[]): string {
  return joinLabels(entities.map(({ text, type }) => `${text} [${type}]`));
}

/** Reads what `describeEntities` wrote. */
export function parseEntities(description: string): NamedEntity[] {
  return Array.from(description.matchAll(/(.+?) \[([^[\]]+)\](?:, |$)/gsy), ([, text = '', type = '']) => ({
    text,
    type,
  }));
}

/** The marked entities of `text` whose type is one of `types`, as the model would name them. */
export function knownEntities(
  types: readonly string[],
  text: string,
  marked: readonly Entity[],
): NamedEntity[] {
  return marked.flatMap(({ start, end, type: written }) => {
    const type = findType(types, written);
    return type === undefined ? [] : { text: text.slice(start, end), type };
  });
}
