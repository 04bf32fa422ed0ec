import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { type BindParams, FileSetUpRequest, type LabelQuestion, LabelsRequest } from '../server/lsp/protocol';
import { bind, type Choice, pick } from './binding';
import { pickModel } from './modelPicker';

type Changes = BindParams['changes'];

/** Asks for a model and records it. False if the user backs out. */
export async function chooseModel(client: LanguageClient, document: vscode.Uri): Promise<boolean> {
  const model = await pickModel(
    document,
    await client.sendRequest(FileSetUpRequest, { uri: document.toString() }),
  );
  if (model === undefined || !(await bind(client, document, { model }))) return false;
  await mapLabels(client, document, { isOnlyIfMismatched: true });
  return true;
}

/** Asks for everything in a binding. What Flipword would choose comes first each time, so Enter accepts it. */
export async function configure(client: LanguageClient, document: vscode.Uri): Promise<void> {
  const setUp = await client.sendRequest(FileSetUpRequest, { uri: document.toString() });
  if (setUp.columns.length === 0)
    throw new Error('This is not a data file that Flipword can read. Open one, such as a CSV.');
  const pickColumn = <T>(title: string, current: T | undefined, others: T[], noneLabel = '') =>
    pick(
      title,
      [...new Set([...(current === undefined ? [] : [current]), ...others])].map((value) => ({
        label: [value ?? noneLabel].flat().join(', '),
        description: value === current ? 'as it is read now' : '',
        value,
      })),
    );

  const textColumn = await pickColumn(
    'Which column has the text to attack?',
    setUp.textColumn,
    setUp.columns,
  );
  if (textColumn === undefined) return;
  const rest = setUp.columns.filter((column) => column !== textColumn);
  const labelColumn = await pickColumn<string | string[] | null>(
    'Which column has the label?',
    setUp.labelColumn ?? null,
    [...rest, null],
    'No labels',
  );
  if (labelColumn === undefined) return;
  const partners = rest.filter((column) => ![labelColumn].flat().includes(column));
  const partner =
    partners.length === 0
      ? null
      : await pickColumn(
          'Does the model read a second text with it?',
          setUp.pair?.find((column) => column !== textColumn) ?? null,
          [...partners, null],
          'No, one text',
        );
  if (partner === undefined) return;
  const order = [...(setUp.pair ?? []), ...setUp.columns];
  const pair =
    partner === null
      ? setUp.pair && null
      : ([textColumn, partner].sort((a, b) => order.indexOf(a) - order.indexOf(b)) as [string, string]);

  const ownFit = labelColumn === null ? undefined : (setUp.ownFit ?? `fit:${document.fsPath}`);
  const isKept =
    setUp.model &&
    (await pick('Which model?', [
      { label: setUp.model, description: 'as it is now', value: true },
      { label: 'Another…', value: false },
    ]));
  if (setUp.model && isKept === undefined) return;
  const model = isKept ? undefined : await pickModel(document, { ...setUp, ownFit });
  if (!isKept && model === undefined) return;

  const reference = await pick<() => Thenable<string | undefined> | undefined>(
    'What should a row be compared with, to tell whether it is unusual?',
    [
      { label: 'Leave it as it is', description: "at first, the file's other rows", value: () => undefined },
      {
        label: 'Another file…',
        description: 'such as the training set',
        value: () => vscode.window.showOpenDialog().then((files) => files?.[0]?.fsPath),
      },
    ],
  );
  if (!reference) return;
  const chosen = Object.entries({ model, textColumn, labelColumn, pair, reference: await reference() });
  const changes: Changes = Object.fromEntries(chosen.filter(([, value]) => value !== undefined));
  if (await bind(client, document, changes)) await mapLabels(client, document, { isOnlyIfMismatched: true });
}

/** Offers the ways out when a file's labels are not the model's. */
export async function mapLabels(
  client: LanguageClient,
  document: vscode.Uri,
  { isOnlyIfMismatched = false } = {},
): Promise<void> {
  const asking = client.sendRequest(LabelsRequest, { uri: document.toString() });
  // Choosing a model succeeds even for a file whose rows cannot be read. Its diagnostics say why.
  const question = isOnlyIfMismatched ? await asking.catch(() => null) : await asking;
  if (!question || (isOnlyIfMismatched && !question.isMismatch)) return;
  const { notice, suggested, doubted, modelLabels } = question;
  const record = (changes: Changes | undefined) => changes && bind(client, document, changes);
  const mapChoice = (labels: Record<string, string> | undefined, description: string) =>
    labels
      ? [
          {
            label: Object.entries(labels)
              .map((entry) => entry.join(' → '))
              .join(', '),
            description,
            value: () => record({ labels }),
          },
        ]
      : [];
  const choices: Choice<() => unknown>[] = [
    ...mapChoice(suggested, "what the model's answers point to"),
    ...(modelLabels.length > 0
      ? [{ label: 'Map each label…', value: async () => record(await mapEach(question)) }]
      : []),
    ...mapChoice(doubted, 'they are right as they are'),
    { label: 'Choose another model…', value: () => chooseModel(client, document) },
    { label: 'Do without the labels', value: () => record({ labelColumn: null }) },
  ];
  await (
    await pick("The file's labels do not match the model's", choices, notice)
  )?.();
}

async function mapEach({ fileLabels, modelLabels }: LabelQuestion): Promise<Changes | undefined> {
  const entries: [string, string][] = [];
  for (const label of fileLabels) {
    const choices = [
      ...modelLabels.map((each) => ({ label: each, value: each })),
      { label: 'None of these', value: '' },
    ];
    const meaning = await pick(`What does the model call "${label}"?`, choices);
    if (meaning === undefined) return undefined;
    if (meaning) entries.push([label, meaning]);
  }
  return { labels: Object.fromEntries(entries) };
}
