import { type CodeAction, CodeActionKind, type CodeActionParams } from 'vscode-languageserver/node';
import type { Flip } from '../attack/driver';
import { viewedFormat } from '../documents/reader';
import { describeEdits } from '../text/edits';
import type { Span } from '../text/spans';
import type { Code } from '../workspace/codes';
import { ignoring, type RowFinding, rareFlipsOf } from '../workspace/findings';
import type { Checker } from './checker';
import { SOURCE } from './diagnostics';
import { originOf, remediesFor } from './fixes';
import { Commands, type Fix, type FixParams, plainTitle } from './protocol';
import { locateIn, type Row } from './snapshot';

/** The quick fixes for the findings and rare flips under the cursor. Each is a command, checked again when it is chosen. */
export function codeActionsAt(checker: Checker, { range, context }: CodeActionParams): CodeAction[] {
  const { file, results } = checker;
  const { uri } = file.live;
  const diagnosticsOf = (code?: Code) =>
    context.diagnostics.filter((diagnostic) => diagnostic.source === SOURCE && diagnostic.code === code);
  const action = (title: string, command: string, argument: unknown, code?: Code): CodeAction => ({
    title: plainTitle(title),
    kind: CodeActionKind.QuickFix,
    diagnostics: diagnosticsOf(code),
    command: { title, command, arguments: [argument] },
  });
  if (!results.basis) return [];
  const { examiner } = results.basis;
  const labelFixes = diagnosticsOf('unknown-labels').map(() =>
    action('Choose what the labels mean…', Commands.mapLabels, uri, 'unknown-labels'),
  );

  const selection = file.spanOf(range);
  const row = file.snapshot().rowWith(selection);
  const result = row && results.of(row.example);
  if (!row || !result) return labelFixes;
  const { check, findings } = result;
  const isHere = (span: Span) => touches(row, span, selection);
  const fixing = (title: string, fix: Fix, code?: Code) =>
    action(title, Commands.fix, { origin: originOf(uri, row), fix } satisfies FixParams, code);

  const flipFixes = (flip: Flip, code?: Code) => {
    const { text, edits } = flip;
    const change = describeEdits(row.example.text, edits);
    const expected = check.verdict.prediction;
    return [
      ...(viewedFormat(uri)
        ? []
        : [fixing(`Add the variant as a row: ${change}`, { kind: 'addRow', edits }, code)]),
      fixing(`Save as a regression case: ${change}`, { kind: 'saveCase', text, expected }, code),
      ...edits.map((edit) =>
        fixing(
          `This changes the meaning: ${describeEdits(row.example.text, [edit])}`,
          { kind: 'notSame', edit },
          code,
        ),
      ),
    ];
  };
  const findingFixes = ({ code, flip, ignoredBy }: RowFinding) => {
    if (ignoredBy)
      return [fixing(`Stop ignoring this finding (${code})`, { kind: 'heed', entry: ignoredBy })];
    const expected = examiner.expected(row.example);
    return [
      ...(flip ? flipFixes(flip, code) : []),
      ...(code === 'wrong-prediction' && expected !== undefined
        ? [fixing('Save as a regression case', { kind: 'saveCase', text: row.example.text, expected }, code)]
        : []),
      fixing(`Ignore this finding (${code})`, { kind: 'ignore', entry: ignoring(code, row.example) }, code),
    ];
  };
  const here = findings.filter(({ span }) => isHere(span));
  const remedies = here.flatMap(({ code, flag, ignoredBy }) =>
    (flag && !ignoredBy && !viewedFormat(uri) ? remediesFor(row.example, flag) : []).map(({ title, fix }) =>
      fixing(title, fix, code),
    ),
  );
  return [
    ...labelFixes,
    ...remedies,
    ...here.flatMap(findingFixes),
    ...rareFlipsOf(result)
      .filter(({ edits }) => edits.some(isHere))
      .flatMap((flip) => flipFixes(flip)),
  ];
}

function touches(row: Row, span: Span, selection: Span): boolean {
  const { start, end } = locateIn(row, span);
  return start <= selection.end && selection.start <= end;
}
