import { shortageIn } from '../analyses/flags/againstReference';
import { TEXT_FLAGS } from '../analyses/flags/flags';
import { describeTextGoal, misfitOf, needsHelpers } from '../attack/fit';
import { recipeNamed, RECIPES, recipesWith } from '../attack/recipes';
import { defined, isCancellation, messageOf } from '../errors';
import type { Language } from '../language/language';
import { partnerOf, Priority } from '../models/model';
import { predictionOf } from '../models/prediction';
import { turnedTo } from '../text/edits';
import type { Examiner } from '../workspace/examiner';
import { describeLeftOut, describeUnread } from '../workspace/findings';
import { withTopScores } from '../workspace/rowCheck';
import { flagsOnDisk } from './flagRows';
import { comparedIn, downloadFlagModels, type FlagRequest, flagsForPanel } from './panelFlags';
import type { Comparison, HelperDownload, PanelChoices, PanelState } from './panelState';

const VARIANTS_SHOWN = 8;
/** A chat server is asked less, since each call costs. */
const PAID = { variants: 4, budget: 150, slips: 40 };
/** Those, and about what word importance, the flags and the repeats take. */
export const CALLS_OF_AN_ATTACK = PAID.budget + PAID.slips + 110;

export interface PanelAttack extends Omit<PanelChoices, 'compareWith'>, FlagRequest {
  language: Language;
  heading: Pick<PanelState, 'place' | 'origin' | 'model' | 'canAddRow' | 'canSave'>;
  download?: HelperDownload;
  open: () => Promise<Examiner>;
  second?: { name: string; open: () => Promise<Examiner> };
  show: (state: PanelState) => void;
}

/** Fills the panel for one example: its prediction, then its variants, then the slower analyses. */
export async function attackForPanel(request: PanelAttack): Promise<void> {
  const { registry, language, example, recipe = 'default', isEvading = false, second, signal } = request;
  let state: PanelState = {
    ...request.heading,
    status: 'running',
    partner: partnerOf(example),
    recipes: RECIPES.map(({ name, summary }) => ({ name, summary })),
    recipe,
    isEvading,
    targets: [],
    notices: [],
    variants: [],
    comparison: second && { model: second.name },
  };
  const update = (change: Partial<PanelState>) => {
    request.show((state = { ...state, ...change }));
  };
  const urgent = { priority: Priority.cursor, signal };
  let opening: Promise<Examiner> | undefined;
  /** The second model's trouble is its own, and does not stop the attack. */
  const compare = async (measure: (examiner: Examiner) => Promise<Partial<Comparison>>) => {
    if (!second || state.comparison?.error !== undefined) return;
    const change = await (opening ??= second.open())
      .then(measure)
      .catch((error: unknown) => ({ error: messageOf(error) }));
    signal.throwIfAborted();
    update({ comparison: { model: second.name, ...state.comparison, ...change } });
  };

  update({});
  // Opening a model cannot be interrupted, but the user need not wait for it.
  signal.addEventListener('abort', () => {
    if (state.status === 'running') update({ status: 'stopped' });
  });
  try {
    const examiner = await request.open();
    const { model, labels } = examiner;
    const { verdict, unread } = await examiner.answer(example, urgent);
    const recipes = recipesWith(examiner.options.recipes).filter(
      (each) => !misfitOf(each, model) || each.name === recipe,
    );
    // They are offered even if the chosen one is gone from flipword.json.
    update({ recipes: recipes.map(({ name, summary }) => ({ name, summary })) });
    const chosen = recipeNamed(recipe, examiner.options.recipes);
    const targets = !chosen.composition || chosen.composition.aim.takesTarget ? model.labels : [];
    const target = targets.find((label) => label === request.target);
    update({
      ...{
        verdict: withTopScores(verdict),
        searchPrecision: model.searchPrecision,
        targets,
        expected: examiner.expected(example),
        goal: describeTextGoal(chosen, model),
        target,
      },
      notices: [
        ...(example.label !== null && verdict.correct === null && labels.notice ? [labels.notice] : []),
        ...(unread ? [describeUnread(unread, model.name)] : []),
      ],
    });
    await compare(async (other) => ({ verdict: withTopScores(await other.predict(example, urgent)) }));

    if (request.download === 'downloadWordingModels') {
      await language.models().catch((error: unknown) => {
        if (!isCancellation(error)) throw error;
      });
    }
    if (request.download === 'downloadFlagModels') await downloadFlagModels(registry);
    if (needsHelpers(chosen) && !language.isOnDisk()) {
      const message = `The recipe ${chosen.name} needs the helper models, which are not downloaded.`;
      update({ status: 'done', leftOut: { message, needsDownload: true } });
      return;
    }
    const { attacked = examiner, notice } = isEvading ? await guarded(examiner, request) : {};
    if (notice) update({ notices: [...state.notices, notice] });
    const { outcome, queries, caught, refusal, unanswered, isCutShort, variants, leftOut } =
      await attacked.attack(example, {
        ...{ ...urgent, recipe, target, variants: VARIANTS_SHOWN },
        // The runners-up to the shortest or the worst variant are only the steps on the way to it.
        ...(chosen.composition?.aim.isOpenEnded && { variants: 1 }),
        ...(model.isRandom && { variants: PAID.variants, budget: PAID.budget }),
        language: language.isOnDisk() ? language : undefined,
        onFlips: (flips) => {
          update({ variants: flips.map(withTopScores) });
        },
      });
    update({
      result: { outcome, queries, caught, refusal, unanswered, isCutShort },
      variants: variants.map(withTopScores),
      leftOut: leftOut && {
        message: describeLeftOut(leftOut),
        needsDownload: leftOut.reason === 'no-helpers',
      },
    });
    await compare(async ({ model: other }) => {
      const answers = variants.map(async ({ text, edits }) => {
        const subject = turnedTo(example, edits[0]?.field);
        const [output] = await other.predict([text], { ...urgent, subject });
        return withTopScores(predictionOf(other, defined(output)));
      });
      return { answers: await Promise.all(answers) };
    });

    // The first time, they may wait for the file to be indexed, which need not hold up the rest.
    const flagging = flagsForPanel(request, examiner, state.canAddRow).then((flags) => {
      if (!signal.aborted) update({ flags });
    });
    flagging.catch(() => undefined);
    const importance = await examiner.importance(example, urgent);
    update({ importance: importance.map((part) => ({ ...part, without: withTopScores(part.without) })) });
    const { slips, ...sensitivity } = await examiner.typos(example, {
      ...urgent,
      ...(model.isRandom && { sample: PAID.slips }),
    });
    update({
      sensitivity: { ...sensitivity, slips: { ...slips, flipped: slips.flipped.map(withTopScores) } },
    });
    await compare(async (other) => ({ flipRate: (await other.typos(example, urgent)).flipRate }));
    await flagging;
    update({ status: 'done' });
  } catch (error) {
    update({ status: 'stopped', ...(!isCancellation(error) && { error: messageOf(error) }) });
  }
}

/** Behind the flags that can be worked out. */
async function guarded(examiner: Examiner, { registry, corpora }: FlagRequest) {
  const { own, reference } = await comparedIn(corpora);
  const isShort = !!shortageIn(reference ?? own, examiner.options.falseAlarmRate);
  const only = TEXT_FLAGS.filter(
    (name) => flagsOnDisk(registry).includes(name) && !(name === 'ood' && isShort),
  );
  const missing = TEXT_FLAGS.filter((name) => !only.includes(name));
  return {
    attacked: examiner.guarded({ registry, own, reference, only }),
    notice:
      missing.length > 0 && `The attack need not evade ${missing.join(' or ')}. The Flags section says why.`,
  };
}
