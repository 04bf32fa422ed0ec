import { URI, Utils } from 'vscode-uri';
import { type FlagName, FLAGS } from '../analyses/flags/flags';
import { badInput } from '../errors';
import { sum } from '../numbers';
import { reportOf, type ReportRow } from '../workspace/report';
import { NEEDS_REFERENCE } from '../workspace/reportFlags';
import { htmlOf } from '../workspace/reportHtml';
import { rangeOf, rareFlipsOf } from '../workspace/findings';
import { Step } from '../workspace/rowCheck';
import { handleAudit } from './audit';
import { auditedOf } from './auditParts';
import { ExportRequest } from './auditProtocol';
import type { Checker } from './checker';
import { turnOf } from './checkRows';
import { adviceOn } from './diagnostics';
import { flagsOnDisk } from './flagRows';
import { ReportRequest, RowRangeRequest, ScanRequest } from './protocol';
import { handleRules } from './reportRules';
import type { ReportState } from './reportState';
import { CALLS_OF_AN_ATTACK } from './panelAttack';
import { agreesTo } from './panelPrompt';
import { answering, signalOf } from './requests';
import type { Services } from './services';
import { locateIn, numberOf } from './snapshot';

/** Answers the requests about a file as a whole. */
export function handleReport(services: Services): void {
  const { connection, checkers, bindings, registry } = services;
  const checkerOf = (uri: string) => {
    const checker = checkers.get(uri);
    if (!checker) throw badInput('That is not an open data file. Open one, such as a CSV.');
    return checker;
  };
  handleAudit(services, checkerOf);
  handleRules(services, checkerOf);

  connection.onRequest(
    ScanRequest,
    answering(async ({ uri, isOn }) => {
      const checker = checkerOf(uri);
      const { source } = bindings.of(uri);
      if (isOn) {
        const { rowCount, examples } = checker.file.snapshot();
        if (rowCount === 0) throw badInput('This file has no rows that Flipword can read.');
        if (!source) return 'needsModel';
        if (!checker.isScanning && !(await agreesTo(services, source, rowCount * CALLS_OF_AN_ATTACK)))
          return 'declined';
        // Unlike the checker, this may ask to download.
        await registry.open(source, examples());
      }
      checker.scan(isOn);
      return 'done';
    }),
  );

  connection.onRequest(
    ReportRequest,
    answering(({ uri }) => stateOf(uri, checkerOf(uri), services)),
  );

  connection.onRequest(
    ExportRequest,
    answering(async ({ uri, comparedWith }, token) => {
      const checker = checkerOf(uri);
      const { file, results } = checker;
      const { pieces, version } = file.snapshot();
      const state = stateOf(uri, checker, services);
      if (state.report.rows.predicted === 0)
        throw badInput(`There is nothing to export yet. ${state.error ?? 'Check the file first.'}`);
      const html = await htmlOf(state, auditedOf(checker, registry, { comparedWith }, signalOf(token)), {
        hasRewordings: !!results.basis?.language,
        brokenRows: sum(pieces.map(({ dataSet }) => dataSet.brokenRows.length)),
      });
      if (file.live.version !== version) throw badInput('The file was edited meanwhile. Export it again.');
      return html;
    }),
  );

  connection.onRequest(
    RowRangeRequest,
    answering(({ uri, row, text }) => {
      const { file } = checkerOf(uri);
      const found = file.snapshot().nearest(row, ({ example }) => example.text.startsWith(text));
      if (!found) throw badInput('That row has been changed or removed since the report was drawn.');
      return rangeOf(file.live, locateIn(found, { start: 0, end: found.example.text.length }));
    }),
  );
}

function stateOf(uri: string, checker: Checker, services: Services): ReportState {
  const { file, results, isScanning, obstacle, error } = checker;
  const snapshot = file.snapshot();
  // Rows that were attacked ahead of their turn, because they were in view, would bias the sample.
  const nextTurn = snapshot
    .rows()
    .reduce(
      (first, { example }, index) =>
        results.lacks(example, Step.rareFlips) ? Math.min(first, turnOf(index)) : first,
      1,
    );
  const rows = snapshot.rows().flatMap((row, index): ReportRow[] => {
    const result = results.of(row.example);
    if (!result) return [];
    const { text, label } = row.example;
    const check = turnOf(index) < nextTurn ? result.check : { ...result.check, isComplete: false };
    return [
      {
        row: numberOf(row),
        line: file.lineOf(row) + 1,
        text,
        label,
        check,
        findings: result.shown,
        flags: result.flags,
        rareFlip: rareFlipsOf(result)[0],
      },
    ];
  });
  return {
    file: Utils.basename(URI.parse(uri)),
    model: snapshot.bound.source?.name ?? '',
    isScanning: isScanning && !obstacle && error === undefined,
    error:
      error ?? (obstacle === 'paused' ? 'Checking is paused.' : adviceOn(results.basis?.examiner.labels)),
    report: reportOf(rows, snapshot.rowCount),
    flagging: flaggingOf(checker, services),
  };
}

function flaggingOf({ file, flagger }: Checker, { settings, registry }: Services): ReportState['flagging'] {
  const onDisk = flagsOnDisk(registry);
  const skipped: Partial<Record<FlagName, string>> = {};
  let needsDownload = false;
  for (const name of FLAGS) {
    if (settings.diagnostics.severity[name] === 'off') skipped[name] = 'Switched off in the settings.';
    else if (name === 'leak' && !file.bound().reference) skipped[name] = NEEDS_REFERENCE;
    else if (!onDisk.includes(name)) {
      skipped[name] = 'Needs a helper model that is not downloaded.';
      needsDownload = true;
    }
  }
  return { skipped, needsDownload, error: flagger.error };
}
