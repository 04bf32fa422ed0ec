import { once } from 'node:events';
import type { NotificationType } from 'vscode-languageserver/node';
import { URI, Utils } from 'vscode-uri';
import { budgetOf } from '../analyses/prompts/study';
import { PARAPHRASE } from '../attack/kinds';
import { textAt } from '../documents/code/textAt';
import { type Example, looseExample } from '../documents/dataSet';
import { viewedFormat } from '../documents/reader';
import { badInput } from '../errors';
import { paraphrasersFor } from '../language/paraphrases';
import { Priority } from '../models/model';
import { predict } from '../models/prediction';
import { addressText } from '../models/prompts/address';
import { isExternal, type ModelSource } from '../models/source';
import { Examiner } from '../workspace/examiner';
import { withTopScores } from '../workspace/rowCheck';
import { subjectKey } from '../models/storedResults';
import { Corpora } from './corpora';
import { ExplainRequest, ExplanationNotification } from './explainProtocol';
import { originOf } from './fixes';
import { attackForPanel, CALLS_OF_AN_ATTACK } from './panelAttack';
import { explainForPanel } from './panelExplanation';
import { agreesTo, studyForPanel } from './panelPrompt';
import { promptOriginOf } from './promptViews';
import {
  type AttackParams,
  AttackRequest,
  type FixOrigin,
  PanelNotification,
  type Place,
  PromptNotification,
  ScoreRequest,
  StopNotification,
} from './protocol';
import { answering, signalOf } from './requests';
import type { Services } from './services';
import { fileOf } from './uris';

/** What the panel is about. */
interface Shown {
  place: string;
  origin: FixOrigin;
}

/** Works out what the user means, and runs one attack at a time for the panel. */
export function handlePanel(services: Services): void {
  const { connection, checkers, bindings, registry, language, background } = services;
  const attackedIn = new Set<string>();
  let current:
    (Shown & { key?: string; sources: ModelSource[]; prompt?: string; attack: AbortController }) | undefined;

  /** The rows give a model its labels. A file that cannot be read as rows still has selections. */
  const examinerOf = async (uri: string, source: ModelSource, isBound: boolean) => {
    const file = checkers.get(uri)?.file;
    const snapshot = file?.readable();
    const model = await registry.open(source, snapshot?.examples());
    if (!isBound || !file || !snapshot)
      return Examiner.open(model, snapshot?.examples() ?? [], bindings.of(uri).options);
    return file.examinerFor(model, snapshot);
  };

  /** The panel shows one thing, so a new run silences the last. */
  const start = (next: Omit<NonNullable<typeof current>, 'attack'>) => {
    const last = current;
    const run = new AbortController();
    current = { ...next, attack: run };
    last?.attack.abort();
    const sending =
      <State>(type: NotificationType<State>) =>
      (state: State) => {
        if (current?.attack === run) void connection.sendNotification<State>(type, state as never);
      };
    // A stopped run may still be waiting for its model.
    const ended = async (work: Promise<void>) => {
      background.giveWayTo(Promise.race([work, once(run.signal, 'abort')]));
      await work;
    };
    return { signal: run.signal, sending, ended };
  };

  /** The prompt at the cursor, or the one that is shown. */
  const promptMeant = (subject: AttackParams['subject']) => {
    const place = subject && 'uri' in subject ? subject : undefined;
    const checker = checkers.get(place?.uri ?? current?.origin.uri ?? '');
    const bound = place
      ? checker?.prompts.at(checker.file.spanOf(place.range))
      : checker?.prompts.readable().find((each) => addressText(each.place) === current?.prompt);
    return checker && bound && { checker, bound };
  };

  const study = async (
    { checker, bound }: NonNullable<ReturnType<typeof promptMeant>>,
    { isFollowing, download }: AttackParams,
  ) => {
    const { source, prompt, options } = bound;
    if (!source) return 'needsModel';
    const key = JSON.stringify([prompt.text, source, options]);
    if (isFollowing && (key === current?.key || isExternal(source))) return 'ended';
    const obstacle = isFollowing && background.obstacleTo(source);
    if (obstacle) return obstacle;
    const hasCases = (await bound.cases()).length > 0;
    if (isFollowing && !hasCases) return 'ended';
    if (hasCases && !(await agreesTo(services, source, budgetOf({ isRandom: true })))) return 'ended';
    const origin = promptOriginOf(checker.file.live.uri, bound);
    const { signal, sending, ended } = start({
      place: '',
      origin,
      key,
      sources: [],
      prompt: addressText(bound.place),
    });
    await ended(
      studyForPanel(services, checker, bound, { download, signal, show: sending(PromptNotification) }),
    );
    services.refresh();
    return 'ended';
  };

  const attack = async (params: AttackParams) => {
    const { subject, isFollowing, compareWith, ...choices } = params;
    const prompt = promptMeant(subject);
    if (prompt) return study(prompt, params);
    const shown =
      subject && 'uri' in subject ? shownAt(services, subject) : rewritten(current, subject?.text);
    const { origin } = shown;
    const { uri, example } = origin;
    const bound = bindings.of(uri);
    const { source } = bound;
    if (!source) return 'needsModel';
    const second = compareWith === undefined ? undefined : bindings.modelFor(uri, compareWith);
    const key = JSON.stringify([shown.place, subjectKey(example), example.label, bound, compareWith]);
    const document = fileOf(uri) ?? uri;
    // A glob may bind any file, and the cursor may rest on a password in one.
    const isOffLimits = (model: ModelSource) =>
      origin.row === undefined && (isExternal(model) || !attackedIn.has(document));
    if (isFollowing) {
      if (isOffLimits(source) || source.kind === 'chat') return 'ended';
      if (key === current?.key) return 'ended';
      const helpers = choices.recipe === PARAPHRASE ? paraphrasersFor(bound.options.paraphraser) : [];
      if (helpers.some(isOffLimits)) return 'ended';
      const obstacle = [source, ...helpers].map((each) => background.obstacleTo(each)).find(Boolean);
      if (obstacle) return obstacle;
    } else {
      for (const model of second ? [source, second] : [source])
        if (!(await agreesTo(services, model, CALLS_OF_AN_ATTACK))) return 'ended';
      attackedIn.add(document);
    }

    const mayCompare = second && !(isFollowing && (isOffLimits(second) || background.obstacleTo(second)));
    const { signal, sending, ended } = start({
      ...shown,
      key,
      sources: [source, ...(mayCompare ? [second] : [])],
    });
    const checker = checkers.get(uri);
    const attacking = attackForPanel({
      ...{ ...choices, registry, language, example },
      corpora: checker?.corpora ?? new Corpora(uri, services),
      heading: {
        ...shown,
        model: source.name,
        canAddRow: origin.row !== undefined && !viewedFormat(uri),
        canSave: document !== uri,
      },
      async open() {
        const examiner = await examinerOf(uri, source, true);
        // The model may just have been downloaded or retrained.
        if (checker && examiner.model.cacheKey !== checker.results.basis?.examiner.model.cacheKey)
          services.refresh();
        return examiner;
      },
      second: second && {
        name: second.name,
        open: () =>
          mayCompare
            ? examinerOf(uri, second, false)
            : Promise.reject(badInput('It is used only when you ask. Choose Again.')),
      },
      show: sending(PanelNotification),
      signal,
    });
    await ended(attacking);
    if (choices.download) services.refresh();
    return 'ended';
  };

  connection.onRequest(
    AttackRequest,
    answering((params) =>
      attack(params).catch((error: unknown) => {
        // The cursor may rest anywhere.
        if (params.isFollowing) return 'ended' as const;
        throw error;
      }),
    ),
  );
  connection.onNotification(StopNotification, ({ isEdit }) => {
    current?.attack.abort();
    if (current && isEdit) current.key = undefined;
  });
  connection.onRequest(
    ExplainRequest,
    answering(async ({ id, isAskedFor }, token) => {
      const [source] = current?.sources ?? [];
      if (!current || !source) throw badInput('Attack an example first.');
      const { uri, example } = current.origin;
      const explaining = explainForPanel(services, {
        ...{ source, example, isAskedFor, signal: signalOf(token) },
        open: () => examinerOf(uri, source, true),
        show: (state) => void connection.sendNotification(ExplanationNotification, { id, state }),
      });
      background.giveWayTo(explaining);
      await explaining;
      return null;
    }),
  );
  connection.onRequest(
    ScoreRequest,
    answering(async ({ text }, token) => {
      const { uri, example } = rewritten(current, text).origin;
      const examples = checkers.get(uri)?.file.readable()?.examples();
      const scheduling = { priority: Priority.cursor, signal: signalOf(token) };
      const answerOf = async (source: ModelSource) =>
        withTopScores(await predict(await registry.open(source, examples), example, scheduling));
      return Promise.all((current?.sources ?? []).map(answerOf));
    }),
  );
}

function shownAt({ checkers }: Services, { uri, range, source }: Place): Shown {
  const file = checkers.get(uri)?.file;
  const placeAt = (line: number) => `${Utils.basename(URI.parse(uri))}:${line + 1}`;
  const selection = file?.spanOf(range);
  // A cursor in a broken file should hear what is wrong with it. A selection needs no rows.
  const snapshot = selection?.start === selection?.end ? file?.snapshot() : file?.readable();
  if (
    file &&
    selection &&
    snapshot?.pieces.some(({ dataSet }) => dataSet.examples.length + dataSet.brokenRows.length > 0)
  ) {
    const row = snapshot.at(selection);
    return { place: placeAt(file.lineOf(row)), origin: originOf(uri, row) };
  }
  const written =
    file && selection ? { text: file.live.getText(), languageId: file.live.languageId, selection } : source;
  if (!written) throw badInput('There is nothing to attack here. Open a data file, or select some text.');
  const example = textAt(written.text, written.languageId, written.selection);
  return { place: placeAt(range.start.line), origin: originOf(uri, { example }) };
}

/** What the panel shows, or `text` in its place. The row is still named, so that a fit leaves it out. */
function rewritten(shown: Shown | undefined, text: string | undefined): Shown {
  if (!shown) throw badInput('Attack an example first.');
  if (text === undefined) return { place: shown.place, origin: shown.origin };
  const { uri, example: earlier } = shown.origin;
  const { field, pair, fields, partOf = earlier.text } = earlier;
  const example: Example = { ...looseExample(text), field, pair, partOf };
  if (pair) example.fields = { ...fields, [field]: text };
  return { place: 'Scratch', origin: { uri, example } };
}
