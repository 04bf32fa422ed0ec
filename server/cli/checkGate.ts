import { percent, plural } from '../numbers';
import { shortName } from '../text/excerpts';
import { type Code, ROW_CODES, type RowCode, SEVERITIES, type Severity } from '../workspace/codes';
import type { Ignored } from '../workspace/configSchema';
import { type Coverage, coverageProblem, describeCoverage } from '../workspace/coverage';
import { ignoring } from '../workspace/findings';
import { type FindingsBaseline, contentKeyOf } from '../workspace/findingsBaseline';
import type { CheckedFinding, CheckResult } from './checkReport';
import { junitOf, type JUnitTest } from './formats/junit';
import { type SarifFinding, sarifOf } from './formats/sarif';
import type { Gate } from './job';
import { lineOf, type Row } from './selection';

export interface GateOptions {
  /** Codes, and severities that stand for themselves and all above them. */
  failOn?: string[];
  maxFindings?: number;
  maxRate?: number;
  maxSkipped: number;
  /** The codes that this run does not look for. */
  unsought: readonly string[];
  update?: boolean;
  sarif?: string;
  junit?: string;
}

/** Passes or fails `flipword check`. It keeps the findings only where a file is to be made of them. */
export class CheckGate implements Gate<CheckResult> {
  private readonly coverage: Coverage = { rows: 0, missed: {} };
  private readonly counts = { findings: 0, rows: 0, known: 0 };
  /** The baseline's findings for this file that have not come up. */
  private readonly unseen: Set<string>;
  /** Those of them that it had no chance to find, and so are not known to be gone. */
  private readonly untried = new Set<string>();
  private readonly entries: Ignored[] = [];
  private readonly findings: SarifFinding[] = [];
  private readonly tests: JUnitTest[] = [];

  constructor(
    private readonly file: string,
    private readonly model: string,
    private readonly options: GateOptions,
    private readonly baseline?: FindingsBaseline,
  ) {
    const known = baseline?.of(file) ?? [];
    this.unseen = new Set(known.map(contentKeyOf));
    for (const entry of known)
      if (options.unsought.includes(entry.code)) this.untried.add(contentKeyOf(entry));
  }

  /** For a finding's JSON. */
  markOf(entry: Ignored): Pick<CheckedFinding, 'isNew'> {
    return this.baseline ? { isNew: !this.baseline.has(contentKeyOf(entry)) } : {};
  }

  add({ example, part }: Row, { findings, skipped }: CheckResult): void {
    const { coverage } = this;
    coverage.rows++;
    if (skipped) {
      coverage.missed[skipped] = (coverage.missed[skipped] ?? 0) + 1;
      for (const key of ROW_CODES.map((code) => contentKeyOf(ignoring(code, example))))
        if (this.unseen.has(key)) this.untried.add(key);
    }
    const found = findings.map((finding) => ({ finding, entry: ignoring(finding.code as RowCode, example) }));
    const test = {
      name: shortName(example.text),
      file: this.file,
      line: lineOf(part, example.span),
      skipped,
    };
    if (this.take(found, test) > 0) this.counts.rows++;
  }

  addPrompt(file: string, found: { finding: CheckedFinding; entry: Ignored }[]): void {
    this.take(found, { name: 'The prompt', file });
  }

  async decide(...[{ brokenRows, isWholeFile }, outputs]: Parameters<Gate<CheckResult>['decide']>) {
    const { coverage, options, model } = this;
    coverage.rows += brokenRows;
    coverage.missed['cannot be read'] = brokenRows;
    const tooFew = coverageProblem(coverage, options.maxSkipped);
    const unread = brokenRows > 0 ? `${plural(brokenRows, 'row')} cannot be read.` : undefined;
    const gap = tooFew ?? unread;
    const excess = options.update ? undefined : this.excess();
    const problems = [excess, gap].filter((problem) => problem !== undefined);
    const lines = [
      describeCoverage(coverage),
      ...this.baselineLines(isWholeFile, gap === undefined),
      ...problems.map((problem) => `Failed: ${problem}`),
      ...(problems.length === 0 && this.hasThresholds && !options.update ? ['Passed.'] : []),
    ];

    await outputs.sarif?.write(sarifOf(this.findings, { model, problems: gap === undefined ? [] : [gap] }));
    // A reader of JUnit must fail the run exactly when Flipword does.
    const tolerated = ({ failure, ...test }: JUnitTest) => ({ ...test, output: failure });
    const verdicts = [
      { name: 'Findings are within the thresholds', failure: excess },
      { name: 'Enough rows are covered', failure: gap, output: describeCoverage(coverage) },
    ];
    await outputs.junit?.write(
      junitOf([
        { name: this.file, tests: excess === undefined ? this.tests.map(tolerated) : this.tests },
        { name: `flipword check ${this.file}`, tests: verdicts },
      ]),
    );
    return { lines, isPassed: problems.length === 0 };
  }

  private get hasThresholds(): boolean {
    const { failOn, maxFindings, maxRate } = this.options;
    return (failOn ?? maxFindings ?? maxRate ?? this.baseline) !== undefined;
  }

  /** Gives how many of them count towards the thresholds. */
  private take(
    found: { finding: CheckedFinding; entry: Ignored }[],
    test: JUnitTest & { file: string },
  ): number {
    const { update, sarif, junit } = this.options;
    for (const { finding, entry } of found) {
      const fingerprint = contentKeyOf(entry);
      this.unseen.delete(fingerprint);
      if (finding.isNew === false) this.counts.known++;
      if (update) this.entries.push(entry);
      if (sarif !== undefined) this.findings.push({ ...finding, file: test.file, fingerprint });
    }
    const counted = found
      .map(({ finding }) => finding)
      .filter((each) => each.isNew !== false && this.isCounted(each));
    this.counts.findings += counted.length;
    const failure = counted.map(({ code, message }) => `${code}: ${message}`).join('\n');
    if (junit !== undefined) this.tests.push(failure ? { ...test, skipped: undefined, failure } : test);
    return counted.length;
  }

  private isCounted({ code, severity }: { code: Code; severity: Severity }): boolean {
    const isAtLeast = (name: string) => SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(name as Severity);
    return this.options.failOn?.some((name) => name === code || isAtLeast(name)) ?? true;
  }

  private excess(): string | undefined {
    if (!this.hasThresholds) return undefined;
    const { failOn, maxRate, maxFindings = maxRate === undefined ? 0 : Infinity } = this.options;
    const { findings, rows } = this.counts;
    const kind = this.baseline ? 'new finding' : 'finding';
    const which = failOn ? ` (${failOn.join(', ')})` : '';
    if (findings > maxFindings)
      return `${plural(findings, kind)}${which}, and --max-findings allows ${maxFindings}.`;
    const share = rows / this.coverage.rows;
    return maxRate !== undefined && share > maxRate
      ? `${rows.toLocaleString('en')} of ${plural(this.coverage.rows, 'row')} (${percent(share)}) have a ${kind}${which}, and --max-rate allows ${percent(maxRate)}.`
      : undefined;
  }

  private baselineLines(isWholeFile: boolean, isCovered: boolean): string[] {
    const { baseline, unseen, entries, counts } = this;
    if (!baseline) return [];
    // A part of the file says nothing of the other rows' findings.
    const stay = isWholeFile ? new Set([...this.untried].filter((key) => unseen.has(key))) : unseen;
    const gone = unseen.size - stay.size;
    if (!this.options.update) {
      const fixed = gone > 0 ? ` ${plural(gone, 'is', 'are')} gone; drop that with --update.` : '';
      return [
        `Baseline: ${plural(counts.known, 'finding is', 'findings are')} known, and not listed.${fixed}`,
      ];
    }
    if (!isCovered) return [`${baseline.file} is left as it was.`];
    const kept = baseline.of(this.file).filter((entry) => stay.has(contentKeyOf(entry)));
    baseline.save(this.file, [...kept, ...entries]);
    const added = (entries.length - counts.known).toLocaleString('en');
    return [`Saved ${baseline.file}: ${added} added, ${gone.toLocaleString('en')} dropped.`];
  }
}
