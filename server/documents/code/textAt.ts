import { badInput } from '../../errors';
import { protectedSpansOf } from '../../text/protectedSpans';
import { contains, type Span } from '../../text/spans';
import { spanOfUnits } from '../cells';
import { type Example, looseExample } from '../dataSet';
import { exampleAt } from '../selection';
import { type Decoded, placedIn, sliced, spanInText } from './decoded';
import { excerptAround, REACH } from './excerpt';
import { markdownAt } from './markdown';
import { stringAt } from './stringAt';

/**
 * What the user means by a cursor or a selection in code or Markdown. `span` leaves out the quotes.
 * This loads Markdown's grammar, so the CLI must not import it.
 */
export function textAt(source: string, languageId: string, selection: Span): Example {
  const value = valueAround(source, languageId, selection);
  if (selection.start < selection.end) {
    const part = value && sliced(value, spanInText(value, selection));
    return part ? exampleOf(part) : exampleAt(source, undefined, selection);
  }
  if (value) return exampleOf(value);
  const place = languageId === 'markdown' ? 'a paragraph or a string' : 'a string';
  throw nothingHere(`Put the cursor in ${place}, or select some text.`);
}

function valueAround(source: string, languageId: string, selection: Span): Decoded | undefined {
  const excerpt = excerptAround(source, languageId, selection.start);
  const reached = selection.start + REACH;
  if (excerpt && selection.end < reached) {
    const found = read(excerpt.text, languageId, spanInText(excerpt, selection));
    const value = found && placedIn(excerpt, found);
    // One unit short, as a space at the cut is trimmed.
    const isCutOff = reached < source.length && (value?.units.at(-1)?.end ?? 0) >= reached - 1;
    if (!isCutOff) return value;
  }
  if (selection.start < selection.end) return undefined;
  throw nothingHere(
    `The text runs on for over ${REACH.toLocaleString('en')} characters. Select a part of it.`,
  );
}

function read(source: string, languageId: string, selection: Span): Decoded | undefined {
  try {
    return languageId === 'markdown'
      ? markdownAt(source, selection)
      : stringAt(source, languageId, selection);
  } catch (error) {
    // Thousands of nested marks overflow the parser's stack.
    if (!(error instanceof RangeError)) throw error;
    if (selection.start < selection.end) return undefined;
    throw nothingHere('The syntax is nested too deeply to read. Select some text.');
  }
}

function exampleOf({ text, units, entities }: Decoded): Example {
  if (!text.trim()) throw nothingHere('The text is empty. Write some, or select other text.');
  const example = { ...looseExample(text), span: spanOfUnits(units, { start: 0, end: text.length }) };
  const protectedSpans = protectedSpansOf(text);
  const unprotected = entities.filter((entity) => !protectedSpans.some((span) => contains(span, entity)));
  return unprotected.length > 0 ? { ...example, entities: unprotected } : example;
}

function nothingHere(remedy: string): Error {
  return badInput(`There is nothing to attack here. ${remedy}`);
}
