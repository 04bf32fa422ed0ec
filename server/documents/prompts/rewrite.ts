import { isDeepStrictEqual } from 'node:util';
import { badInput, FlipwordError } from '../../errors';
import type { Span } from '../../text/spans';
import { applyChanges, type Change, spanOfUnits } from '../cells';
import { merged } from '../writeBack';
import type { Prompt } from './prompt';

/** Where a span of the prompt's text is in `prompt.written.source`. */
export function locateInPrompt({ written }: Prompt, span: Span): Span {
  return spanOfUnits(written.cell.units, span);
}

/**
 * The change to `prompt.written.source` that makes these edits, which are in order and apart.
 * It is the first spelling with which the file reads back as it should.
 */
export function rewritePrompt({ text, variables, written }: Prompt, edits: Change[]): Change {
  const { source, cell, readBack } = written;
  const readsBack = (change: Change) => {
    try {
      const read = readBack(applyChanges(source, [change]));
      return (
        read?.text === applyChanges(text, edits) &&
        isDeepStrictEqual(new Set(read.variables), new Set(variables))
      );
    } catch (error) {
      if (error instanceof FlipwordError) return false;
      throw error;
    }
  };
  const change = cell
    .rewrite(edits)
    .map((changes) => merged(source, changes))
    .find(readsBack);
  if (change) return change;
  throw badInput('The prompt would not read back the same with this change. Edit it by hand.');
}
