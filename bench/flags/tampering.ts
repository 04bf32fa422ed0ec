import { type AttackResult, readDataSet } from '../../server';
import { TEXT_FLAGS } from '../../server/analyses/flags/flags';
import { defined } from '../../server/errors';
import { Random } from '../../server/text/random';
import { timeCli } from '../cli';
import { heading, print } from '../report';
import { isHeldOut } from './heldOut';
import { type Bench, fileOf, flagged, separation, shareFlagged, shareOf } from './scoring';

const SWAP_FILES = ['mr-word-swaps', 'yelp-word-swaps', 'mr-textfooler', 'sst2-advglue'];
const MAX_PAIRS = 300;

async function pairsIn({ inData }: Bench, name: string) {
  const { examples } = await readDataSet(inData(`adversarial/${name}.jsonl`), {
    fields: ['original', 'adversarial'],
  });
  return examples.map(({ fields }) => ({
    original: defined(fields?.original),
    adversarial: defined(fields?.adversarial),
  }));
}

const rowsOf = (texts: string[]) => [...new Set(texts)].map((text) => ({ text }));

export async function malformed(bench: Bench) {
  const pairs = await pairsIn(bench, 'ag-deepwordbug');
  const [clean, edited] = [
    rowsOf(pairs.map(({ original }) => original)),
    rowsOf(pairs.map(({ adversarial }) => adversarial)),
  ];
  heading('malformed, DeepWordBug', 'AUROC', 'Clean rows flagged', 'Edited rows flagged');
  const references = {
    'Its own rows': [],
    'The AG News training file': ['--reference', bench.inData('ag-news/train.csv')],
  };
  for (const [name, options] of Object.entries(references)) {
    const { flags: cleanFlags } = await flagged(bench, 'malformed', clean, ...options);
    const { flags } = await flagged(bench, 'malformed', edited, ...options);
    print(name, separation(cleanFlags, flags), shareFlagged(cleanFlags), shareFlagged(flags));
  }
}

export async function unnatural(bench: Bench) {
  heading(
    'unnatural, held-out rows',
    'Attacks',
    'AUROC',
    'Originals flagged',
    'Attacks flagged',
    'Milliseconds a row',
  );
  for (const name of SWAP_FILES) {
    const heldOut = (await pairsIn(bench, name)).filter(({ original }) => isHeldOut(original));
    const pairs = new Random(0, name).shuffled(heldOut).slice(0, MAX_PAIRS);
    const { flags: clean } = await flagged(bench, 'unnatural', rowsOf(pairs.map(({ original }) => original)));
    const { flags, seconds } = await flagged(
      bench,
      'unnatural',
      rowsOf(pairs.map(({ adversarial }) => adversarial)),
    );
    const pace = ((1000 * seconds) / flags.length).toFixed(0);
    print(
      name,
      String(flags.length),
      separation(clean, flags),
      shareFlagged(clean),
      shareFlagged(flags),
      pace,
    );
  }
}

/** Recall against an attack that knows nothing of the flags, and against one that does. */
export async function evasion(bench: Bench, limit: number) {
  const examples = (await readDataSet(bench.inData('sst2/dev.tsv'))).examples.filter(({ text }) =>
    isHeldOut(text),
  );
  const file = fileOf(bench, 'attacked', examples);
  const reference = ['--reference', fileOf(bench, 'others', examples.slice(limit))];
  heading(
    `${limit} held-out rows of dev.tsv`,
    'Rows flipped',
    'Top variants flagged',
    'Rows flipped with --evade',
    'Rows flagged as they are',
  );
  for (const recipe of ['typos', 'evasion', 'default']) {
    const attack = async (...options: string[]) =>
      (
        await timeCli(
          'attack',
          file,
          '--recipe',
          recipe,
          '--limit',
          String(limit),
          '--variants',
          '1',
          ...options,
        )
      ).lines as AttackResult[];
    const variants = (await attack()).flatMap((result) => result.variants.slice(0, 1));
    const { lines } = await timeCli(
      'flag',
      fileOf(bench, 'variants', variants),
      '--only',
      TEXT_FLAGS.join(),
      ...reference,
    );
    const caught = (lines as { flags: Record<string, { flagged: boolean }> }[]).map(({ flags }) =>
      Object.values(flags).some((flag) => flag.flagged),
    );
    const evading = await attack('--evade', ...reference);
    const count = (test: (result: AttackResult) => unknown) => String(evading.filter(test).length);
    print(
      recipe,
      String(variants.length),
      shareOf(caught),
      count(({ outcome }) => outcome === 'flipped'),
      count(({ refusal }) => refusal),
    );
  }
}
