import path from 'node:path';
import type { AttackResult } from '../server';
import { percent } from '../server/numbers';
import { heading, print, writeJsonLines } from './report';

export type Line = AttackResult & { text: string; label: string | null };

/** Prints the flip rate by kind, and writes each row's top variant into `folder` for a blind reading. */
export function reportFlips(name: string, lines: Line[], folder: string) {
  const attacked = lines.filter(({ outcome }) => outcome !== 'wrong');
  const tops = attacked.flatMap(({ text, label, variants: [top] }) =>
    top ? { original: text, variant: top.text, label, edits: top.edits } : [],
  );
  writeJsonLines(path.join(folder, `${name}.jsonl`), tops);
  heading(
    `${name}: ${tops.length} of ${attacked.length} flipped (${percent(tops.length / attacked.length)})`,
    'Rows flipped',
    'In the top variant',
  );
  const hasKind = (kind: string) => (variant: { edits: { kind: string }[] }) =>
    variant.edits.some((edit) => edit.kind === kind);
  for (const kind of new Set(
    attacked.flatMap(({ variants }) => variants.flatMap(({ edits }) => edits.map((edit) => edit.kind))),
  )) {
    print(
      kind,
      String(attacked.filter(({ variants }) => variants.some(hasKind(kind))).length),
      String(tops.filter(hasKind(kind)).length),
    );
  }
}
