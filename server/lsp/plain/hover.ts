import type { Hover, Position } from 'vscode-languageserver/node';
import { describeEdits, describeKinds } from '../../text/edits';
import { describePrediction } from '../../workspace/findings';
import type { Checker } from '../checker';
import { verdictOf } from '../codeLenses';
import { hoveredAt } from '../hover';

/** What the extension has in a row's lens and its hover, as text that any editor can show. */
export function plainHoverAt(checker: Checker, position: Position): Hover | null {
  const hovered = hoveredAt(checker, position);
  if (!hovered) return null;
  const { example, result, flips, range } = hovered;
  const { verdict, culprit } = result.check;
  const word = culprit && example.text.slice(culprit.start, culprit.end);
  const lines = [
    verdictOf(example, result),
    ...(word ? [`Leaving out “${word}” moves the answer furthest towards the label.`] : []),
    ...flips.map(
      (flip) =>
        `${describeEdits(example.text, flip.edits)}: ${describePrediction(flip)} (${describeKinds(flip, verdict)})`,
    ),
  ];
  return { contents: { kind: 'plaintext', value: lines.join('\n') }, range };
}
