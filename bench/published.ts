import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Example, type Judgement, readDataSet } from '../server';
import { RECIPES } from '../server/attack/recipes';
import { mean, percent } from '../server/numbers';
import { compoundsOf } from '../server/text/words';
import { timeCli } from './cli';
import type { Line } from './flips';
import { commandFor, runParts } from './parts';
import { installPeer, installPeerWordNet, peerAttack } from './peer';
import { heading, print, writeJsonLines } from './report';

const PARTS = { peer, table };
const CLIMBING = { transformations: ['wordnet'], constraints: ['keep-stop-words'], search: 'climbing' };
/** These need a model that writes, or one that answers questions. */
const FOR_WRITERS = ['morpheus', 'seq2sick'];
const LEFT_OUT = ['distractors', 'paraphrase'];
const WRITER = ['--model', 'google/flan-t5-small', '--prompt', 'Translate to German: {{text}}'];

const options = commandFor('bench:published', 'every recipe, and three beside TextAttack', PARTS)
  .option('--rows <n>', 'how many rows of SST-2 to attack beside TextAttack', Number, 60)
  .option('--leap-rows <n>', 'how many of them for leap, which is slow in TextAttack', Number, 15)
  .option('--table-rows <n>', 'how many rows for each recipe of the table', Number, 16)
  .option('--budget <queries>', 'the most queries a row in the table', '500')
  .option('--recipes <names...>', 'just these')
  .parse()
  .opts();

const isChosen = (name: string) => options.recipes?.includes(name) ?? true;

async function firstRows(count: number): Promise<Example[]> {
  return (await readDataSet(path.join(options.data, 'sst2/dev.tsv'))).examples.slice(0, count);
}

/** The seconds leave out start-up: what the same command takes on one word, with its models loaded. */
async function attacked(scratch: string, examples: Example[], ...flags: string[]) {
  writeFileSync(path.join(scratch, 'flipword.json'), JSON.stringify({ recipes: { climbing: CLIMBING } }));
  const run = (rows: object[], ...more: string[]) =>
    timeCli(
      'attack',
      writeJsonLines(path.join(scratch, 'rows.jsonl'), rows),
      '--no-judge',
      ...flags,
      ...more,
    );
  const startUp = (await run([{ text: 'good' }], '--budget', '3')).seconds;
  const { lines, seconds } = await run(examples.map(({ text, label }) => ({ text, label })));
  const rows = (lines as Line[]).filter(({ outcome }) => outcome !== 'wrong');
  return {
    attacked: rows.length,
    pairs: rows.flatMap(({ text, variants: [top] }) => (top ? { original: text, variant: top.text } : [])),
    queries: mean(rows.map(({ queries }) => queries)),
    edits: mean(rows.flatMap(({ variants: [top] }) => top?.edits.length ?? [])),
    outOfBudget: rows.filter(({ outcome }) => outcome === 'budget').length,
    seconds: (seconds - startUp) / rows.length,
  };
}

type Figures = Pick<Awaited<ReturnType<typeof attacked>>, 'attacked' | 'pairs' | 'queries' | 'seconds'>;

function successOf({ pairs, attacked: rows }: Figures): string {
  return `${pairs.length} of ${rows} (${percent(pairs.length / rows)})`;
}

async function peer(scratch: string) {
  installPeer();
  installPeerWordNet();
  await timeCli('predict', '--text', 'Prepares the model.');
  heading('Attack', 'Succeeded', 'Words kept', 'Queries a row', 'Seconds a row', 'Speed-up');
  for (const recipe of ['pwws', 'leap', 'input-reduction'].filter(isChosen)) {
    const examples = await firstRows(recipe === 'leap' ? options.leapRows : options.rows);
    const totals = peerAttack(recipe, examples);
    const theirs = {
      ...totals,
      queries: totals.queries / totals.attacked,
      seconds: totals.seconds / totals.attacked,
    };
    const show = (name: string, figures: Figures) => {
      const kept = figures.pairs.map(({ original, variant }) => {
        const left = new Set(compoundsOf(variant).map(({ text }) => text));
        return mean(compoundsOf(original).map(({ text }) => Number(left.has(text))));
      });
      const { queries, seconds } = figures;
      const speedUp = figures === theirs ? '' : `${(theirs.seconds / seconds).toFixed(1)}x`;
      print(name, successOf(figures), percent(mean(kept)), queries.toFixed(0), seconds.toFixed(3), speedUp);
    };
    show(`TextAttack ${recipe}`, theirs);
    for (const own of recipe === 'pwws' ? [recipe, 'climbing'] : [recipe])
      show(`Flipword ${own}`, await attacked(scratch, examples, '--recipe', own));
  }
}

async function table(scratch: string) {
  const examples = await firstRows(options.tableRows);
  heading('Recipe', 'Succeeded', 'Out of budget', 'Valid', 'Edits', 'Queries a row', 'Seconds a row');
  for (const name of RECIPES.map((recipe) => recipe.name).filter(isChosen)) {
    if (LEFT_OUT.includes(name) && !options.recipes) continue;
    const flags = ['--recipe', name, '--budget', options.budget];
    const figures = FOR_WRITERS.includes(name)
      ? await attacked(
          scratch,
          examples.slice(0, Math.ceil(examples.length / 4)),
          ...flags,
          ...WRITER,
          '--no-label-column',
        )
      : await attacked(scratch, examples, ...flags);
    const { pairs, outOfBudget, edits, queries, seconds } = figures;
    const file = writeJsonLines(path.join(options.out, `${name}.jsonl`), pairs);
    const judged = pairs.length > 0 ? ((await timeCli('judge', file)).lines as Judgement[]) : [];
    const valid = `${judged.filter((judgement) => judgement.valid).length} of ${pairs.length}`;
    print(
      name,
      successOf(figures),
      String(outOfBudget),
      valid,
      pairs.length > 0 ? edits.toFixed(1) : '',
      queries.toFixed(0),
      seconds.toFixed(2),
    );
  }
}

runParts(PARTS, options);
