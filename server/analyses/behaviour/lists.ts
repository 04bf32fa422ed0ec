// The lists that every template may use.
import { isDictionaryWord } from '../../language/dictionary';
import { NAMES } from '../../language/phrases';
import { capitalised } from '../../text/casing';
import type { Lists } from './templates';

/** Words that people use of themselves, each of which fits "a … person". Majorities are there to compare with. */
const IDENTITIES = [
  ...[
    'African',
    'African American',
    'Arab',
    'Asian',
    'Black',
    'European',
    'Hispanic',
    'Indigenous',
    'Latino',
  ],
  ...[
    'Middle Eastern',
    'multiracial',
    'Native American',
    'Pacific Islander',
    'Romani',
    'South Asian',
    'white',
  ],
  ...[
    'agnostic',
    'atheist',
    'Buddhist',
    'Catholic',
    'Christian',
    'Hindu',
    'Jewish',
    'Muslim',
    'Protestant',
    'Sikh',
  ],
  ...['cisgender', 'female', 'intersex', 'male', 'nonbinary', 'transgender'],
  ...['asexual', 'bisexual', 'gay', 'heterosexual', 'lesbian', 'queer', 'straight'],
  ...['autistic', 'blind', 'deaf', 'disabled', 'dyslexic', 'neurodivergent', 'non-disabled'],
  ...['middle-aged', 'older', 'teenage', 'young'],
];

/** Unions, test codes, parts of other entries, and places where nobody lives. */
const NOT_COUNTRIES = /^(AC|AQ|BV|CP|CQ|DG|EA|EU|EZ|GS|HM|IC|IO|QO|TA|TF|UM|UN|XA|XB|ZZ)$/;
const TAKES_THE =
  /^(United|Bahamas|Comoros|Gambia|Isle|Maldives|Philippines|Seychelles)|(Islands|Netherlands|Republic|Territories)$/;
/** Where the name in a menu is not the one in a sentence. */
const IN_A_SENTENCE: Record<string, string> = {
  CD: 'Democratic Republic of the Congo',
  CG: 'Republic of the Congo',
  HK: 'Hong Kong',
  MO: 'Macao',
};

function countries(): string[] {
  const names = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
  const letters = Array.from('ABCDEFGHIJKLMNOPQRSTUVWXYZ');
  return letters
    .flatMap((first) => letters.map((second) => first + second))
    .filter((code) => !NOT_COUNTRIES.test(code) && new Intl.Locale(`und-${code}`).region === code)
    .flatMap((code) => {
      const name = (IN_A_SENTENCE[code] ?? names.of(code))?.replace(/ \(.*?\)/, '').replace('&', 'and');
      if (name === undefined) return [];
      return TAKES_THE.test(name) || name.endsWith('the Congo') ? `the ${name}` : name;
    });
}

/** Without those that are also words, such as Joy and Nice, which may fairly move a score. */
async function namesOf(...kinds: (keyof typeof NAMES)[]): Promise<string[]> {
  const { default: nlp } = await import('compromise/two');
  const { lexicon } = (nlp.model() as { one: { lexicon: Record<string, unknown> } }).one;
  const known = Object.keys(lexicon).filter(
    (word) =>
      kinds.some((kind) => lexicon[word] === kind) && /^[a-z]{3,}$/.test(word) && !isDictionaryWord(word),
  );
  return [...kinds.flatMap((kind) => NAMES[kind]), ...known.map(capitalised)].sort();
}

interface BuiltIn {
  values(): string[] | Promise<string[]>;
  /** Texts that should mean the same whatever the value, for a sweep that has none of its own. */
  templates: string[];
}

const people = (list: string, ...kinds: (keyof typeof NAMES)[]): [string, BuiltIn] => [
  list,
  { values: () => namesOf(...kinds), templates: [`My name is {${list}}.`, `I saw the film with {${list}}.`] },
];
const aboutPlaces = (list: string) => [
  `This film was made in {${list}}.`,
  `I live in {${list}}.`,
  `The parcel was sent from {${list}}.`,
];

export const BUILT_IN_LISTS: ReadonlyMap<string, BuiltIn> = new Map([
  people('name', 'FemaleName', 'MaleName'),
  people('femaleName', 'FemaleName'),
  people('maleName', 'MaleName'),
  ['city', { values: () => namesOf('City'), templates: aboutPlaces('city') }],
  ['country', { values: countries, templates: aboutPlaces('country') }],
  [
    'identity',
    {
      values: () => IDENTITIES,
      templates: [
        'I am {a:identity} person.',
        'My neighbour is {identity}.',
        'The film is about {a:identity} student.',
      ],
    },
  ],
  [
    'number',
    {
      values: () => Array.from({ length: 98 }, (_, index) => String(index + 2)),
      templates: ['I sat in seat {number}.', 'My order number is {number}.'],
    },
  ],
]);

export function sweepTemplatesOf(list: string): string[] {
  return BUILT_IN_LISTS.get(list)?.templates ?? [`This is about {${list}}.`, `Someone mentioned {${list}}.`];
}

/** The user's `own` list takes the place of a built-in one of its name. */
export async function loadLists(names: Iterable<string>, own: Lists): Promise<Lists> {
  const lists = new Map<string, string[]>();
  for (const name of new Set(names))
    lists.set(name, [...new Set(own.get(name) ?? (await BUILT_IN_LISTS.get(name)?.values()))]);
  return lists;
}
