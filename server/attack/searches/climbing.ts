import { defined } from '../../errors';
import type { Edit } from '../../text/edits';
import type { AsyncSearching, SearchSpace, Trial } from '../parts';
import { bestOf } from './best';
import { PIECE } from './steps';

// The constants were set on training sentences, which docs/benchmarks.md does not report on.

const TRIES_A_BATCH = 4;
/** Until every edit has been tried, one is kept only if it goes this share of the rest of the way to the goal. */
const WORTH_KEEPING = 0.01;
/** After that, this many of each word's best are tried again, now that the other words have changed. */
const SECOND_TRIES = 4;

interface Site {
  waiting: Edit[];
  /** What each edit last added to the score. */
  gains: Map<Edit, number>;
  /** The most that an edit here has moved the score, either way. */
  heat: number;
}

/**
 * Spends no query on ranking alone. It tries one edit of each word, and then draws more from the words that moved the
 * model most. Each is tried on top of the best variant so far, so one query both tests an edit and combines it.
 */
export async function* climbing(space: SearchSpace, original: Trial): AsyncSearching {
  const sites: Site[] = [];
  let best = original;

  async function* tryNext(turns: Site[], base: Trial, worthKeeping: number): AsyncSearching {
    const tries = await Promise.all(
      turns.map(async (site) => {
        const edit = defined(site.waiting.shift());
        const others = base.edits.filter(({ start }) => start !== edit.start);
        return { site, edit, variant: await space.assemble([...others, edit]) };
      }),
    );
    const allowed = tries.flatMap(({ variant, ...own }) => (variant ? { variant, ...own } : []));
    const trials = yield allowed.map(({ variant }) => variant);
    const helping = trials.filter(({ score }) => score - base.score > worthKeeping * Math.abs(base.margin));
    best = bestOf([best, ...helping]) ?? best;
    allowed.forEach(({ site, edit }, index) => {
      const trial = defined(trials[index]);
      site.gains.set(edit, trial.score - base.score);
      site.heat = Math.max(site.heat, Math.abs(trial.score - base.score));
      // It lost to another word's edit, and may yet add to it.
      if (helping.includes(trial) && !best.edits.some(({ start }) => start === edit.start))
        site.waiting.unshift(edit);
    });
  }

  for (let first = 0; first < space.words.length; first += PIECE) {
    const added: Site[] = [];
    for (const word of space.words.slice(first, first + PIECE)) {
      const waiting = space.random.shuffled(await space.editsAt(word, original));
      if (waiting.length > 0) added.push({ waiting, gains: new Map(), heat: 0 });
    }
    sites.push(...added);
    yield* tryNext(added, original, WORTH_KEEPING);
  }
  const isWaiting = () => sites.some(({ waiting }) => waiting.length > 0);
  while (isWaiting()) yield* tryNext(nextTurns(sites), best, WORTH_KEEPING);

  for (const site of sites) {
    const byGain = [...site.gains].sort(([, a], [, b]) => b - a);
    site.waiting = byGain.slice(0, SECOND_TRIES).map(([edit]) => edit);
  }
  while (isWaiting()) yield* tryNext(nextTurns(sites), best, 0);
}

/** By heat over tries, or by what the edit has gained before. A word may get several turns. */
function nextTurns(sites: Site[]): Site[] {
  return sites
    .flatMap((site) =>
      site.waiting.slice(0, TRIES_A_BATCH).map((edit, ahead) => {
        const { gains, heat } = site;
        const hope = gains.size === 0 ? Number.MAX_VALUE : heat / (gains.size + ahead);
        return { site, promise: Math.max(hope, gains.get(edit) ?? 0) };
      }),
    )
    .sort((a, b) => b.promise - a.promise)
    .slice(0, TRIES_A_BATCH)
    .map(({ site }) => site);
}
