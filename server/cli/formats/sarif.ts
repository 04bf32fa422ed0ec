import path from 'node:path';
import type { Log, Message, ReportingDescriptor, Result } from 'sarif';
import { version } from '../../../package.json';
import { memoised } from '../../collections';
import { BINARY_EXTENSIONS } from '../../documents/extensions';
import { type Code, DEFAULT_SEVERITIES, type Severity } from '../../workspace/codes';
import { nearestFile, pathFrom } from '../../workspace/config';
import type { Finding } from '../../workspace/findings';
import { printable } from '../terminal';
import { RULES } from './sarifRules';

export interface SarifFinding extends Finding {
  /** As the user gave it, or absolute. */
  file: string;
  /** By content, so that it outlasts a move to another line. */
  fingerprint: string;
  /** Undefined without a baseline. */
  isNew?: boolean;
}

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

const LEVELS: Record<Severity, Result.level> = {
  error: 'error',
  warning: 'warning',
  information: 'note',
  hint: 'note',
};

const CODES = Object.keys(RULES) as Code[];

/** A SARIF 2.1.0 log. `problems` are what makes the run as a whole untrustworthy. */
export function sarifOf(findings: SarifFinding[], run: { model?: string; problems: string[] }): string {
  const artifactOf = memoised((file) => ({ uri: uriOf(file), uriBaseId: '%SRCROOT%' }));
  const results = findings.map(
    ({ code, severity, message, file, range: { start, end }, fingerprint, isNew }): Result => ({
      ruleId: code,
      ruleIndex: CODES.indexOf(code),
      level: LEVELS[severity],
      message: plainMessage(message),
      locations: [
        {
          physicalLocation: {
            artifactLocation: artifactOf(file),
            region: hasLines(file)
              ? {
                  startLine: start.line + 1,
                  startColumn: start.character + 1,
                  endLine: end.line + 1,
                  endColumn: end.character + 1,
                }
              : undefined,
          },
        },
      ],
      // GitHub's upload action adds its own primaryLocationLineHash, and warns of each one that it did not make.
      partialFingerprints: { 'flipwordContent/v1': fingerprint },
      baselineState: isNew === undefined ? undefined : isNew ? 'new' : 'unchanged',
    }),
  );
  const log: Log = {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Flipword', semanticVersion: version, rules: CODES.map(ruleOf) } },
        invocations: [
          {
            executionSuccessful: run.problems.length === 0,
            toolExecutionNotifications: run.problems.map((problem) => ({
              level: 'error',
              message: plainMessage(problem),
            })),
          },
        ],
        columnKind: 'utf16CodeUnits',
        results,
        properties: { model: run.model },
      },
    ],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

function ruleOf(code: Code): ReportingDescriptor {
  const { title, meaning, remedy } = RULES[code];
  return {
    id: code,
    shortDescription: { text: title },
    fullDescription: { text: meaning },
    help: { text: `${meaning} ${remedy}` },
    defaultConfiguration: { level: LEVELS[DEFAULT_SEVERITIES[code]] },
  };
}

/**
 * Braces would be placeholders unless doubled (§3.11.5). A link (§3.11.6) has no escape that viewers agree on,
 * so a space parts its text from its target.
 */
function plainMessage(text: string): Message {
  return { text: printable(text.toWellFormed()).replace(/[{}]/g, '$&$&').replaceAll('](', '] (') };
}

/** From the root of the file's checkout, or else from the working folder. */
function uriOf(file: string): string {
  const inRoot = nearestFile(path.dirname(file), '.git') ?? '.git';
  return pathFrom(inRoot, file).toWellFormed().split('/').map(encodeURIComponent).join('/');
}

/** The lines of a binary file are only those of its text view. */
function hasLines(file: string): boolean {
  return !BINARY_EXTENSIONS.some((extension) => file.toLowerCase().endsWith(`.${extension}`));
}
