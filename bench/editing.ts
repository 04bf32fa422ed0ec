import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pidtree } from 'pidtree';
import pidusage from 'pidusage';
import { Range } from 'vscode-languageserver-protocol/node';
import {
  DEMONSTRATION_MODEL,
  type Example,
  locateModel,
  ModelRegistry,
  readDataSet,
  typoSensitivity,
} from '../server';
import { defined } from '../server/errors';
import { DEBOUNCE_MS } from '../server/lsp/checker';
import { AttackRequest, type FileStatus, ScanRequest, StopNotification } from '../server/lsp/protocol';
import { mean, median, quantile, sum } from '../server/numbers';
import { wordsOf } from '../server/text/words';
import { DEFAULT_THRESHOLDS } from '../server/workspace/findings';
import { csvOf, type OpenFile, openFile } from './openFile';
import { commandFor, runParts } from './parts';
import { heading, print } from './report';

const SCREEN_LINES = 30;
const PROBES = 200;

const parts = { edits, scanning, typing, idle, sampling };
const options = commandFor('bench:editor', 'the language server as an editor drives it', parts)
  .option('--sampled-rows <n>', 'how many rows to try every slip on', Number, 60)
  .parse()
  .opts();
runParts(parts, options);

async function rowsIn(name: string): Promise<Example[]> {
  return (await readDataSet(path.join(options.data, 'sst2', name))).examples;
}

/** Sentences and long phrases, repeated if there are too few. */
async function manyRows(count: number): Promise<Example[]> {
  const rows = (await rowsIn('train.tsv')).filter(({ text }) => text.split(' ').length >= 10);
  return Array.from({ length: count }, (_, index) => defined(rows[index % rows.length]));
}

async function timed(work: Promise<unknown>, from = performance.now()): Promise<number> {
  await work;
  return performance.now() - from;
}

function spread(times: number[]): string {
  return `${median(times).toFixed(0)} / ${quantile(times, 0.95).toFixed(0)} ms`;
}

/** Shows the middle of the file, waits until it is checked, and gives its first line. */
async function settle(file: OpenFile, rows: number, lines = SCREEN_LINES): Promise<number> {
  const firstLine = Math.floor(rows / 2);
  await file.scrollTo(firstLine, lines);
  await file.next('status', ({ isBusy, complete }) => !isBusy && complete > 0);
  return firstLine;
}

async function edits(scratch: string): Promise<void> {
  const typed = (await rowsIn('dev.tsv')).filter(({ text }) => Math.abs(wordsOf(text).length - 20) <= 1);
  heading(
    `${typed.length} edits, after the debounce (median / 95th)`,
    'Prediction',
    'Diagnostics',
    'With a typo finding',
  );
  for (const count of [100, 10_000, 100_000]) {
    const file = await openFile(scratch, await manyRows(count));
    const line = await settle(file, count, 3);
    const times = { prediction: [] as number[], diagnostics: [] as number[], withFinding: [] as number[] };
    for (const row of typed) {
      const debounced = performance.now() + DEBOUNCE_MS;
      const version = file.edit(Range.create(line, 0, line + 1, 0), `${csvOf([row])}\n`);
      const isPredicted = async () =>
        (await file.lenses()).filter(({ range }) => range.start.line === line).length > 1;
      const predicted = timed(file.next('lensesOutdated', isPredicted), debounced);
      const published = timed(
        file.next('diagnostics', (sent) => sent.version === version),
        debounced,
      );
      const found = timed(
        file.next(
          'diagnostics',
          (sent) =>
            sent.version === version &&
            sent.diagnostics.some(({ code, range }) => code === 'typo-flip' && range.start.line === line),
        ),
        debounced,
      );
      // The next edit comes while the slower searches are still running.
      const withFinding = await Promise.race([found, sleep(1300)]);
      times.prediction.push(await predicted);
      times.diagnostics.push(withFinding ?? (await published));
      if (withFinding !== undefined) times.withFinding.push(withFinding);
      file.events.removeAllListeners();
    }
    const fragile = `${spread(times.withFinding)} (${times.withFinding.length} rows)`;
    print(`${count.toLocaleString('en')} rows`, spread(times.prediction), spread(times.diagnostics), fragile);
    file.stop();
  }
  print('Target, median', '50 ms', '400 ms', '');
}

async function scanning(scratch: string): Promise<void> {
  const rows = await manyRows(10_000);
  const file = await openFile(scratch, rows);
  const { connection, uri } = file;
  const top = await settle(file, rows.length);
  let status: FileStatus | undefined;
  file.events.on('status', (sent: FileStatus) => (status = sent));
  await connection.sendRequest(ScanRequest, { uri, isOn: true });

  heading('While 10,000 rows are scanned (median / 95th)', 'Hover', 'CodeLens', "The attack's first result");
  const probe = async (phase: string, firstLine: number) => {
    const times = { hover: [] as number[], lenses: [] as number[], attack: [] as number[] };
    for (let turn = 0; turn < PROBES; turn++) {
      times.hover.push(await timed(file.hover(top + (turn % SCREEN_LINES))));
      await sleep(37);
      times.lenses.push(await timed(file.lenses()));
      await sleep(53);
      if (turn % 10 > 0) continue;
      const range = Range.create(firstLine + turn, 1, firstLine + turn, 1);
      const attack = connection.sendRequest(AttackRequest, { subject: { uri, range } });
      times.attack.push(await timed(file.next('panel', ({ verdict }) => !!verdict)));
      await connection.sendNotification(StopNotification, {});
      await attack;
    }
    if (!status?.isScanning) throw new Error('The scan was not running.');
    print(phase, spread(times.hover), spread(times.lenses), spread(times.attack));
  };
  await probe('Predicting', 9000);
  await file.next('status', ({ answered }) => answered === rows.length);
  await probe('Attacking', 8000);
  print('Target, 95th', '50 ms', '50 ms', '200 ms');

  const completed = () => status?.complete ?? 0;
  const before = completed();
  await sleep(60_000);
  console.log(`\nLeft alone, it attacks ${completed() - before} rows a minute.`);
  file.stop();
}

/** Ten keys a second, with a pause after each word. An editor asks for lenses less often than this. */
async function typing(scratch: string): Promise<void> {
  const rows = await manyRows(100_000);
  const file = await openFile(scratch, rows);
  const line = await settle(file, rows.length, 3);
  const times: number[] = [];
  for (const [index, key] of Array.from(
    'the plot is thin but the acting is a joy to watch and '.repeat(3),
  ).entries()) {
    file.edit(Range.create(line, index + 1, line, index + 1), key);
    times.push(await timed(file.lenses()));
    await sleep(key === ' ' ? 400 : 100);
  }
  heading('Typing in 100,000 rows', 'Median / 95th', 'Worst', "The server's memory");
  const { memory } = await pidusage(defined(file.pid));
  print(
    'From a key to its lenses',
    spread(times),
    `${Math.max(...times).toFixed(0)} ms`,
    `${(memory / 1e6).toFixed(0)} MB`,
  );
  pidusage.clear();
  file.stop();
}

async function idle(scratch: string): Promise<void> {
  const idleSeconds = 75;
  const file = await openFile(scratch, await manyRows(100), { idleMinutes: idleSeconds / 60 });
  await settle(file, 100, 5);
  const usage = async () => {
    const all = Object.values(await pidusage(await pidtree(defined(file.pid), { root: true })));
    return {
      cpuMs: sum(all.map(({ ctime }) => ctime)),
      megabytes: sum(all.map(({ memory }) => memory)) / 1e6,
      all,
    };
  };
  heading('Idle', 'Processes', 'Memory', 'CPU time in 20 s');
  // Node collects its garbage once, about half a minute after its last work.
  await sleep(30_000);
  for (const state of ['Models loaded', `After idleMinutes (${idleSeconds} s here)`]) {
    await sleep(20_000);
    const before = await usage();
    await sleep(20_000);
    const { cpuMs, megabytes, all } = await usage();
    print(state, String(all.length), `${megabytes.toFixed(0)} MB`, `${cpuMs - before.cpuMs} ms`);
  }
  pidusage.clear();
  file.stop();
}

/** How often the sample that stops early agrees with trying every slip. */
async function sampling(): Promise<void> {
  const { typoRate } = DEFAULT_THRESHOLDS;
  const registry = new ModelRegistry();
  const model = await registry.open(locateModel(DEMONSTRATION_MODEL, '.'));
  const rows: { rate: number; isFound: boolean; tried: number }[] = [];
  for (const example of (await rowsIn('dev.tsv')).slice(0, options.sampledRows)) {
    const { flipRate, words } = await typoSensitivity(model, example, { against: typoRate });
    const all = await typoSensitivity(model, example, { sample: Infinity });
    rows.push({
      rate: all.flipRate,
      isFound: flipRate >= typoRate,
      tried: sum(words.map(({ tried }) => tried)),
    });
  }
  registry.close();
  heading('True share of slips that flip', 'Rows', 'Underlined', 'Slips tried, mean');
  for (const [from, to] of [
    [0, 0.05],
    [0.05, 0.1],
    [0.1, 0.15],
    [0.15, Infinity],
  ] as const) {
    const band = rows.filter(({ rate }) => rate >= from && rate < to);
    const found = band.filter(({ isFound }) => isFound);
    print(
      `From ${from * 100}%`,
      String(band.length),
      String(found.length),
      mean(band.map(({ tried }) => tried)).toFixed(0),
    );
  }
}
