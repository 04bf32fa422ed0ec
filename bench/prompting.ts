import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { type AttackResult, type PromptStudy, readDataSet } from '../server';
import { describeAccuracy, describeSpread } from '../server/analyses/prompts/wording';
import { SMALL_WRITER } from '../server/models/source';
import { timeCli } from './cli';
import { openText } from './openFile';
import { commandFor, runParts } from './parts';
import { heading, print } from './report';

const NAME = 'sentiment.prompt.yml';
const CASES = 50;
const INSTRUCTION =
  'Review: {{input}}\nDid the critic enjoy the film? Answer with one word: positive or negative.';

async function promptFile(): Promise<string> {
  const { examples } = await readDataSet(path.join(options.data, 'sst2/dev.tsv'));
  const testData = examples
    .slice(0, CASES)
    .map(({ text, label }) => ({ input: text, expected: label === '1' ? 'positive' : 'negative' }));
  return stringify({ model: SMALL_WRITER, messages: [{ role: 'user', content: INSTRUCTION }], testData });
}

/** From starting the language server. A wrong prediction takes no search, so it does not count. */
async function editor(scratch: string) {
  heading(`The editor, ${CASES} cases`, 'First flip underlined, s');
  const starts = { 'First start': ['vectors'], 'Later starts': ['models', 'vectors'] };
  for (const [name, shelves] of Object.entries(starts)) {
    const text = await promptFile();
    const started = performance.now();
    const file = await openText(scratch, { name: NAME, text, shelves });
    await file.next('diagnostics', ({ diagnostics }) =>
      diagnostics.some(({ code }) => /-flip$|^brittle-/.test(String(code))),
    );
    print(name, ((performance.now() - started) / 1000).toFixed(1));
    file.stop();
  }
}

async function commands(scratch: string) {
  const file = path.join(scratch, NAME);
  writeFileSync(file, await promptFile());
  heading(`The command line, ${CASES} cases`, 'First line, s', 'In all, s', 'Result');
  const attack = await timeCli('attack', file);
  const outcomes = (attack.lines as AttackResult[]).map(({ outcome }) => outcome);
  const count = (...some: string[]) => outcomes.filter((outcome) => some.includes(outcome)).length;
  print(
    'attack',
    attack.firstLineSeconds.toFixed(1),
    attack.seconds.toFixed(0),
    `The first is ${outcomes[0] ?? ''}; ${count('flipped')} of ${count('flipped', 'held')} flipped`,
  );
  const { lines, seconds } = await timeCli('prompt', file);
  const study = lines[0] as PromptStudy;
  print(
    'prompt',
    '',
    seconds.toFixed(0),
    `${study.queries} queries. ${describeAccuracy(study)} ${describeSpread(study) ?? ''}`,
  );
}

const PARTS = { editor, commands };
const options = commandFor('bench:prompts', `a sentiment prompt on ${SMALL_WRITER}`, PARTS).parse().opts();
runParts(PARTS, options);
