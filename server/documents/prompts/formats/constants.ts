import { badInput, defined } from '../../../errors';
import { contains, escapeRegExp, type Span, splitAt } from '../../../text/spans';
import type { Cell, Change } from '../../cells';
import { type Constant, constantsIn } from '../../code/constants';
import { MAX_TEXT_LENGTH } from '../../limits';
import { lineEndingAt } from '../../lines';
import type { Contents, Draft } from '../draft';
import type { Language } from '../languages/language';
import { keysOf, PATH, placeholders, PYTHON_FIELD } from '../languages/placeholders';
import { languageOf } from '../languages/plain';

const INTERPOLATED_NAME = new RegExp(String.raw`^(?:${PYTHON_FIELD}|\$?\{\s*(${PATH})\s*\})$`, 'u');
const MAX_NAMES_LISTED = 20;

/** Without a name, every constant that is a sound template. */
export function readConstants(source: string, fileName: string, name?: string): Contents {
  const constants = constantsIn(source, fileName);
  const found = new Map(
    [...constants].map(([key, constant]) => [key, constant && draftOf(key, constant, source)]),
  );
  const sound = [...found.values()].filter((draft) => typeof draft === 'object');
  const wanted = name === undefined ? undefined : found.get(name);
  const drafts = name === undefined ? sound.filter(compiles) : typeof wanted === 'object' ? [wanted] : [];
  if (drafts.length > 0) return { format: /\.py$/i.test(fileName) ? 'Python' : 'JavaScript', drafts };

  if (name === undefined) throw badInput('It has no string constant that is a prompt. Write one.');
  const reason =
    typeof wanted === 'string' ? wanted : 'is not made of strings alone, and Flipword never runs code';
  const names = sound.map((draft) => draft.name).slice(0, MAX_NAMES_LISTED);
  const others =
    names.length > 0 ? `Its string constants are: ${names.join(', ')}.` : 'It has no string constants.';
  throw badInput(`${found.has(name) ? `${name} ${reason}` : `It has no constant ${name}`}. ${others}`);
}

function compiles({ text, language }: Draft): boolean {
  try {
    language.compile(text);
    return text.trim() !== '' && text.length <= MAX_TEXT_LENGTH;
  } catch {
    return false;
  }
}

/** The draft, or what is wrong with the constant. */
function draftOf(name: string, constant: Constant, source: string): Draft | string {
  const { text, entities } = constant;
  const tags = entities.map(({ start, end }) => text.slice(start, end));
  const code = tags.find((tag) => !INTERPOLATED_NAME.test(tag));
  if (code) return `has the expression ${code}, and Flipword never runs code. Give its value a name`;
  const language = tags.length === 0 ? languageOf(text) : interpolating(tags);
  if (tags.length > 0 && language.syntaxOf(text).length > tags.length)
    return 'has one name both as a variable and as escaped text. Rename the variable';
  const tagsIn = (added: string) => (tags.length > 0 ? language.syntaxOf(added) : []);
  return { name, text, language, cell: cellOf(constant, source, tagsIn) };
}

function interpolating(tags: string[]): Language {
  return placeholders(new RegExp(tags.map(escapeRegExp).join('|'), 'g'), ([tag]) => {
    const [, field, path = ''] = defined(INTERPOLATED_NAME.exec(tag) ?? undefined);
    return keysOf(field ?? path);
  });
}

/** A change that runs over several literals leaves the quotes between them, and its new text goes in the first. */
function cellOf(
  { units, literals, margin }: Constant,
  source: string,
  tagsIn: (text: string) => Span[],
): Cell {
  const inSource = ({ start, end, replacement }: Change): Change[] => {
    const next = units[start]?.start ?? defined(units.at(-1)).end;
    const at = start === end ? (units[start - 1]?.end ?? next) : next;
    const { escape } = defined(literals.find((literal) => contains(literal, { start: at, end: at })));
    const added = splitAt(replacement, tagsIn(replacement))
      .map(({ text, span }) => (span ? text : escape(text)))
      .join('')
      .replaceAll('\n', lineEndingAt(source, at) + margin);
    // Both halves of an escaped character are written in one place.
    const removed = units
      .slice(start, end)
      .filter((unit, index, all) => unit.start !== all[index - 1]?.start);
    return [
      { start: at, end: at, replacement: added },
      ...removed.map((unit) => ({ ...unit, replacement: '' })),
    ];
  };
  return { units, rewrite: (changes) => [changes.flatMap(inSource)] };
}
