import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { WorkspaceEdit } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import type { RowFlag } from '../analyses/flags/flags';
import type { Change } from '../documents/cells';
import type { DataSet, Example } from '../documents/dataSet';
import { rewritePrompt } from '../documents/prompts/rewrite';
import { replaceLabel } from '../documents/relabel';
import { insertRow, replaceText } from '../documents/writeBack';
import { badInput } from '../errors';
import { hashOf } from '../installation';
import { inputOf } from '../models/model';
import { plural } from '../numbers';
import { describeEdits, type Edit, isEdited, variantOf } from '../text/edits';
import { swapOf } from '../text/swaps';
import { identityOf, savedCaseOf } from '../workspace/cases';
import { CASES_VERSION, casesSchema } from '../workspace/caseSchema';
import { nearestFile, pathFrom } from '../workspace/config';
import { CONFIG_VERSION, configSchema } from '../workspace/configSchema';
import { CASES_NAME, CONFIG_NAME } from '../workspace/fileNames';
import { rangeOf } from '../workspace/findings';
import { shortName } from '../text/excerpts';
import { ProjectEdits } from './projectEdits';
import {
  type CaseToSave,
  type FixOrigin,
  type FixParams,
  FixRequest,
  type FixResult,
  type Remedy,
  UndoRequest,
} from './protocol';
import { answering } from './requests';
import type { Services } from './services';
import { numberOf, type Row, spanOf } from './snapshot';
import { fileOf } from './uris';

const CONFIG = { name: CONFIG_NAME, schema: configSchema, version: CONFIG_VERSION };
const CASES = { name: CASES_NAME, schema: casesSchema, version: CASES_VERSION };
const STALE = 'That row has changed since this was found, so nothing was done.';

/** What a fix needs to find its text again. An example that is no row has only itself. */
export function originOf(uri: string, { example, piece }: Pick<Row, 'example'> & Partial<Row>): FixOrigin {
  const { record, ...plain } = example;
  return {
    uri,
    example: plain,
    row: record && piece && { number: numberOf({ example, piece }), written: writtenFor({ example, piece }) },
  };
}

function writtenFor({ example: { span }, piece }: Row): string {
  return hashOf(piece.dataSet.source.slice(span.start, span.end));
}

/** What would mend the row that raised a flag. */
export function remediesFor(
  { text, field }: Pick<Example, 'text' | 'field'>,
  { span, replacement, others = [], likelyLabel }: RowFlag,
): Remedy[] {
  const remedies: Remedy[] = [];
  if (span && replacement !== undefined) {
    const title = replacement ? `Change to "${shortName(replacement)}"` : 'Remove it';
    const edit = { ...span, field, replacement, kind: 'mend' };
    if (variantOf(text, [edit]).text.trim()) remedies.push({ title, fix: { kind: 'mend', edits: [edit] } });
    const all = [edit, ...others.map((other) => ({ ...edit, ...other }))]
      .filter((each, index, list) => !isEdited({ edits: list.slice(0, index) }, each))
      .sort((a, b) => a.start - b.start);
    if (all.length > 1)
      remedies.push({ title: `Mend all ${all.length} places`, fix: { kind: 'mend', edits: all } });
  }
  if (likelyLabel !== undefined)
    remedies.push({
      title: `Change the label to ${shortName(likelyLabel)}`,
      fix: { kind: 'relabel', label: likelyLabel },
    });
  return remedies;
}

/** Whether the model reads the same for `row` as for `example` with `text` in it. */
function readsAs(row: Example, text: string, example: Example): boolean {
  return isDeepStrictEqual(inputOf(row.text, row), inputOf(text, example));
}

/** A fix to an open file waits for the editor to make its `edit`. Any other is done. */
type Planned = FixResult & { edit?: WorkspaceEdit };

export function handleFixes(services: Services): void {
  const { apply, undo } = fixesFor(services);
  services.connection.onRequest(FixRequest, answering(apply));
  services.connection.onRequest(UndoRequest, answering(undo));
}

/** Carries out the quick fixes, which are also the panel's buttons. */
export function fixesFor(services: Services) {
  const { connection, checkers, editor } = services;
  const edits = new ProjectEdits(services);

  /** A row may have moved, but must say what it said. */
  const rowOf = ({ uri, row, example }: FixOrigin) => {
    const file = checkers.get(uri)?.file;
    const whole = example.partOf ?? example.text;
    const snapshot = file?.snapshot();
    const found = snapshot?.nearest(
      row?.number ?? 0,
      ({ example: other, piece }) =>
        (example.partOf !== undefined || other.label === example.label) &&
        readsAs(other, whole, example) &&
        writtenFor({ example: other, piece }) === row?.written,
    );
    if (!file || !snapshot || !found)
      throw badInput(file ? STALE : 'That file has been closed. Open it again.');
    return { file, snapshot, found };
  };

  /** The change is tried out on the whole file. */
  const changeRow = (
    origin: FixOrigin,
    message: string,
    changeOf: (dataSet: DataSet, example: Example) => Change,
  ): Planned => {
    const { file, snapshot, found } = rowOf(origin);
    const { live } = file;
    const { dataSet } = snapshot.whole();
    const { start } = spanOf(found);
    const same = dataSet.examples.find(
      ({ span, text }) => span.start === start && text === found.example.text,
    );
    if (!same) throw badInput(STALE);
    const { row, span, record } = same;
    return editing(live, changeOf(dataSet, { ...origin.example, row, span, record }), message);
  };

  const reword = ({ uri, example }: FixOrigin, edits: Edit[]) => {
    const bound = checkers
      .get(uri)
      ?.prompts.readable()
      .find(({ prompt }) => prompt.text === example.text);
    if (!bound) throw badInput('That prompt has changed since this was found, so nothing was done.');
    const { file, source } = bound.prompt.written;
    const open = services.documents.all().find((document) => fileOf(document.uri) === file);
    if (open && open.getText() !== source) throw badInput(`Save ${path.basename(file)} first.`);
    const document = open ?? TextDocument.create(URI.file(file).toString(), '', 0, source);
    return editing(document, rewritePrompt(bound.prompt, edits), 'Reworded the prompt.');
  };

  const editing = (live: TextDocument, change: Change, message: string): Planned => {
    const { uri, version } = live;
    const edits = [{ range: rangeOf(live, change), newText: change.replacement }];
    const edit = editor.takesVersionedEdits()
      ? { documentChanges: [{ textDocument: { uri, version: version || null }, edits }] }
      : { changes: { [uri]: edits } };
    return { message, edit };
  };

  const addRow = (origin: FixOrigin, edits: Edit[]) => {
    const variant = variantOf(origin.example.text, edits).text;
    if (
      rowOf(origin)
        .snapshot.examples()
        .some((other) => readsAs(other, variant, origin.example))
    )
      return { message: 'That variant is in the file already.' };
    return changeRow(origin, 'Added the variant as the next row.', (dataSet, row) =>
      insertRow(dataSet, row, { edits }),
    );
  };

  const plan = ({ origin, fix }: FixParams): Planned => {
    if (fix.kind === 'addRow') return addRow(origin, fix.edits);
    if (fix.kind === 'reword') return reword(origin, fix.edits);
    if (fix.kind === 'mend')
      return changeRow(origin, 'Changed the text.', (dataSet, row) => replaceText(dataSet, row, fix));
    if (fix.kind === 'relabel')
      return changeRow(origin, `The row is now labelled ${shortName(fix.label)}.`, (dataSet, row) =>
        replaceLabel(dataSet, row, fix.label),
      );
    if (origin.row !== undefined) rowOf(origin);
    const { example } = origin;
    const file = fileOf(origin.uri);
    const isPrompted = !!checkers.get(origin.uri)?.file.bound().source?.prompt;
    const home = file && path.dirname(file);
    // A prompt file that names its own model may have no flipword.json yet.
    const marker =
      home && (nearestFile(home, CONFIG_NAME) ?? (isPrompted && (nearestFile(home, '.git') ?? file)));
    if (!file || !marker)
      throw badInput(
        `This is kept beside ${CONFIG_NAME}. Save the text in a project first, and choose its model.`,
      );
    const folder = path.dirname(marker);

    const save = (cases: CaseToSave[], messageOf: (added: number) => string) => {
      const entries = cases.map(({ origin, text, expected }) => ({
        ...{ list: 'cases', identityOf },
        value: savedCaseOf(origin.example, { text, expected, file: pathFrom(marker, file) }, isPrompted),
      }));
      return edits.add(folder, CASES, entries, messageOf);
    };

    switch (fix.kind) {
      case 'saveCase':
        return save(
          [{ ...fix, origin }],
          () => `Saved "${shortName(fix.text)}" in ${CASES_NAME}, as a known failure.`,
        );
      case 'saveCases':
        for (const each of fix.cases) rowOf(each.origin);
        return save(
          fix.cases,
          (added) => `Saved ${plural(added, 'case')} in ${CASES_NAME}, as known failures.`,
        );
      case 'notSame': {
        const message = `${describeEdits(example.text, [fix.edit])} will not be shown again in this project.`;
        return edits.add(
          folder,
          CONFIG,
          [{ list: 'notSame', value: swapOf(example.text, fix.edit) }],
          () => message,
        );
      }
      case 'ignore':
      case 'heed': {
        const entry = { list: 'ignore', value: fix.entry };
        const about = `${fix.entry.code} in "${shortName(example.text)}"`;
        return fix.kind === 'ignore'
          ? edits.add(folder, CONFIG, [entry], () => `${CONFIG_NAME} now ignores ${about}.`)
          : edits.remove(folder, CONFIG, [entry], () => `${CONFIG_NAME} no longer ignores ${about}.`);
      }
    }
  };

  const apply = async (params: FixParams): Promise<FixResult> => {
    const { edit, ...result } = plan(params);
    if (edit && !(await connection.workspace.applyEdit({ label: result.message, edit })).applied)
      throw badInput('The file changed meanwhile, or is read-only, so nothing was done.');
    return result;
  };
  return { plan, apply, undo: ({ id }: { id?: number }) => edits.undo(id) };
}
