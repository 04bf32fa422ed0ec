import { readFileSync } from 'node:fs';
import path from 'node:path';
import { type Diagnostic, DiagnosticSeverity, Range } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { lazy } from '../collections';
import { shifted } from '../documents/cells';
import { builtFile } from '../installation';
import { plural } from '../numbers';
import type { Span } from '../text/spans';
import { type Code, DEFAULT_SEVERITIES, SEVERITIES, type Severity } from '../workspace/codes';
import { type Finding, rangeOf } from '../workspace/findings';
import type { LabelMap } from '../workspace/labelCheck';
import type { DataFile } from './dataFile';
import type { Settings } from './settings';
import { locateIn, type Row, type Snapshot, spanOf } from './snapshot';

export const SOURCE = 'Flipword';

export interface Found {
  row: Row;
  finding: { code: Code; span: Span; message: string };
}

const LEVELS = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** Up to the file's cap: those in view, then the most severe. */
export function diagnosticsOf(
  { live, viewport }: DataFile,
  snapshot: Snapshot,
  found: Found[],
  settings: Settings['diagnostics'],
  fullList: string,
): Diagnostic[] {
  const [top, bottom] = [viewport.firstLine, viewport.lastLine + 1].map((line) =>
    live.offsetAt({ line, character: 0 }),
  ) as [number, number];
  const broken = snapshot.pieces.flatMap(({ dataSet, start }) =>
    [
      ...dataSet.brokenRows.map((row) => ({ ...row, code: 'broken-row' as const })),
      ...(dataSet.notices ?? []).map((notice) => ({ ...notice, code: 'left-out' as const })),
    ].map(({ code, span, message }) => ({
      ...{ code, severity: DEFAULT_SEVERITIES[code], message },
      row: shifted(span, start),
      locate: () => shifted(span, start),
    })),
  );
  const rest = found.map(({ row, finding: { code, message, span } }) => ({
    ...{ code, severity: (settings.severity[code] ?? DEFAULT_SEVERITIES[code]) as Severity, message },
    row: spanOf(row),
    locate: () => locateIn(row, span),
  }));
  const all = [...broken, ...rest];
  const rankOf = ({ row, severity }: (typeof all)[number]) =>
    row.start < bottom && row.end >= top ? -1 : SEVERITIES.indexOf(severity);
  const shown = all
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, settings.maxPerFile)
    .map(({ code, severity, message, locate }) =>
      diagnosticOf({ code, severity, message, range: rangeOf(live, locate()) }),
    );

  const hidden = `Showing ${shown.length} of ${plural(all.length, 'finding')}, those in view first. ${fullList} has the rest, and flipword.diagnostics.maxPerFile sets the limit.`;
  return [...shown, ...(shown.length < all.length ? [fileNote('too-many-findings', hidden)] : [])];
}

export function adviceOn(labels: LabelMap | undefined): string | undefined {
  const remedy = labels?.isMismatch
    ? "Nothing is checked until you choose what they mean, with the quick fix on the file's first line."
    : "The quick fix on the file's first line maps them.";
  return labels?.notice && `${labels.notice} ${remedy}`;
}

export function fileNote(code: Code, message: string): Diagnostic {
  return diagnosticOf({ code, severity: DEFAULT_SEVERITIES[code], range: Range.create(0, 0, 0, 1), message });
}

const manual = lazy(() => {
  const file = path.join(builtFile('server.js'), '../../docs/findings.md');
  return { uri: URI.file(file), lines: readFileSync(file, 'utf8').split(/\r?\n/) };
});

/** The link is to the manual that came with this version, so following it needs no network. */
export function diagnosticOf({ severity, ...finding }: Finding): Diagnostic {
  const { uri, lines } = manual();
  const href = uri.with({ fragment: `L${lines.indexOf(`## ${finding.code}`) + 1}` }).toString();
  return { ...finding, severity: LEVELS[severity], source: SOURCE, codeDescription: { href } };
}
