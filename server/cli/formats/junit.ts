import XmlBuilder from 'fast-xml-builder';
import { printable } from '../terminal';

export interface JUnitTest {
  name: string;
  file?: string;
  /** From 1. */
  line?: number;
  failure?: string;
  error?: string;
  skipped?: string;
  output?: string;
}

/** Readers disagree about a test with two outcomes, so it gets the first of these that it has. */
const OUTCOMES = ['error', 'failure', 'skipped'] as const;

const builder = new XmlBuilder({
  format: true,
  ignoreAttributes: false,
  attributesGroupName: '$',
  attributeNamePrefix: '',
  suppressEmptyNode: true,
  suppressBooleanAttributes: false,
});

/** JUnit XML. It has no times, so the same results always give the same file. */
export function junitOf(suites: { name: string; tests: JUnitTest[] }[]): string {
  const suiteName = distinctNames();
  return builder.build({
    '?xml': { $: { version: '1.0', encoding: 'UTF-8' } },
    testsuites: {
      $: { name: 'Flipword', ...countsOf(suites.flatMap(({ tests }) => tests)) },
      testsuite: suites.map((suite) => {
        const name = suiteName(suite.name);
        const testName = distinctNames();
        return {
          $: { name, ...countsOf(suite.tests) },
          testcase: suite.tests.map((test) => testCaseOf(test, testName(test.name), name)),
        };
      }),
    },
  });
}

function testCaseOf(test: JUnitTest, name: string, classname: string) {
  const { file, line, output } = test;
  const outcome = outcomeOf(test);
  const message = (outcome && test[outcome]) ?? '';
  return {
    $: { name, classname, ...(file && { file: oneLine(file) }), ...(line && { line }) },
    // Some readers show the attribute, and others the content.
    ...(outcome && { [outcome]: { $: { message: oneLine(message) }, '#text': lines(message) } }),
    ...(output && { 'system-out': lines(output) }),
  };
}

function outcomeOf(test: JUnitTest) {
  return OUTCOMES.find((outcome) => test[outcome] !== undefined);
}

function countsOf(tests: JUnitTest[]) {
  const count = (outcome: string) => tests.filter((test) => outcomeOf(test) === outcome).length;
  return {
    tests: tests.length,
    failures: count('failure'),
    errors: count('error'),
    skipped: count('skipped'),
  };
}

/** Readers take tests of one name for one test, so repeats are numbered. */
function distinctNames(): (name: string) => string {
  const repeats = new Map<string, number>();
  return function distinct(given): string {
    const name = oneLine(given).replace(/\s+/g, ' ').trim() || '(no name)';
    const count = (repeats.get(name) ?? 0) + 1;
    repeats.set(name, count);
    return count === 1 ? name : distinct(`${name} (${count})`);
  };
}

/** XML 1.0 has no way to write most control characters, lone surrogates, U+FFFE or U+FFFF. */
function oneLine(text: string): string {
  return printable(text.toWellFormed()).replace(/[\ufffe\uffff]/g, '\ufffd');
}

function lines(text: string): string {
  return text.split(/\r?\n/).map(oneLine).join('\n');
}
