import pMap from 'p-map';
import { parseArgsStringToArgv } from 'string-argv';
import { version } from '../../package.json';
import { FlipwordError } from '../errors';
import { plural } from '../numbers';
import { type Audited, type Plan, PLANS } from './reportAudit';
import type { PartState, ReportState, SavedReport } from './reportContents';

/** With more, hard negatives for each would be most of the file's size. */
const MOST_LABELS_WITH_NEGATIVES = 200;

/** The folders of an absolute path that starts a word, or follows `kind:` or `--option=`. A URL is none. */
const FOLDERS = /(^|^[a-z-]{2,}:\s*|=["']?)(?:[a-z]:[\\/]|\\|\/(?!\/))(?:.*[\\/](?=.))?/is;

/** What the figures leave out, which a reader who did not make them cannot know. */
export interface Gaps {
  hasRewordings: boolean;
  brokenRows: number;
  /** How many rows the file has, if only its first ones were taken. */
  firstOf?: number;
}

/** All that the page could ask for, worked out in advance. It is passed around, so it names no folder of the user's. */
export async function savedReportOf(state: ReportState, audited: Audited, gaps: Gaps): Promise<SavedReport> {
  const { file, model, report, flagging } = state;
  const map = await settled(PLANS.map(audited));
  const { labels = [], hasNegatives = false } = map.content ?? {};
  const negatives = await pMap(
    hasNegatives && labels.length <= MOST_LABELS_WITH_NEGATIVES ? labels : [],
    (label) => settled(PLANS.negatives({ ...audited, choices: { label } })),
    { concurrency: 1 },
  );
  if (map.content) map.content.hasNegatives = negatives.length > 0;
  return {
    file,
    model: withoutFolders(model),
    isScanning: false,
    report,
    // An error's own message may hold a path.
    flagging: { ...flagging, error: flagging.error && 'The rows could not be flagged.' },
    audit: {
      rules: await settled(PLANS.rules(audited)),
      map,
      slices: await settled(PLANS.slices(audited)),
      giveaways: await settled(PLANS.giveaways(audited)),
      drift: await settled(PLANS.drift(audited)),
    },
    negatives,
    caveats: caveatsOf(gaps),
    version,
  };
}

/** A part that the file's rows do not allow, such as a map of three, says why. */
async function settled<Content>(
  planned: Plan<Content> | Promise<Plan<Content>>,
): Promise<PartState<Content>> {
  const plan = await planned;
  if ('note' in plan)
    return { stamp: '', note: plan.remedy === 'findRules' ? 'Rules were not looked for.' : plan.note };
  try {
    return { stamp: '', content: await plan.work() };
  } catch (error) {
    if (error instanceof FlipwordError && error.fault === 'input') return { stamp: '', note: error.message };
    throw error;
  }
}

function caveatsOf({ hasRewordings, brokenRows, firstOf }: Gaps): string[] {
  return [
    firstOf !== undefined && `Only the start of the file was taken. It has ${plural(firstOf, 'row')}.`,
    brokenRows > 0 && `${plural(brokenRows, 'more row')} could not be read.`,
    !hasRewordings && 'No rewordings were tried.',
  ].filter((caveat) => caveat !== false);
}

/** A model's name, with each absolute path cut to its last part. */
export function withoutFolders(model: string): string {
  const [, command] = /^\s*command:(.*)$/s.exec(model) ?? [];
  const cut = (word: string) => word.replace(FOLDERS, '$1');
  return command === undefined
    ? cut(model.trim())
    : `command:${parseArgsStringToArgv(command).map(cut).join(' ')}`;
}
