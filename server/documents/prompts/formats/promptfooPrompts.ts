import { badInput, FlipwordError } from '../../../errors';
import { type Span, spansOf } from '../../../text/spans';
import { spanOfUnits } from '../../cells';
import { inFile } from '../../file';
import { jsonTree } from '../../formats/json';
import { isObject, keysAt, type Path, scalarOf, type Tree, valueAt } from '../../formats/tree';
import type { Notice } from '../../records';
import type { Draft } from '../draft';
import { filtersIn, JINJA } from '../languages/jinja';
import { isCode, type NamedFiles, treeOf } from '../namedFiles';
import { chatAt, isChat, type Passage, passageIn } from '../passages';
import { withHeadings } from '../roles';
import { FILE_URL } from './promptfooAssertions';

/** A path may come without `file://`. */
const BARE_PATH = /^(?:exec:.*|[^\s{}]+\.(?:txt|md|j2|jsonl?|ya?ml|csv|py|[cm]?[jt]s|sh)(?::[\w.]+)?)$/;
const JSON_CHAT = /^\s*\[[^]*"role"\s*:/;

/** A prompt, or why it is left out. */
type Found = Draft | string;

export function promptsIn(tree: Tree, files: NamedFiles): { drafts: Draft[]; notices: Notice[] } {
  const ownFilters = keysAt(tree.value, 'nunjucksFilters');
  const drafts: Draft[] = [];
  const notices: Notice[] = [];
  const prompts = valueAt(tree.value, 'prompts');
  const paths = typeof prompts === 'string' ? [['prompts']] : keysAt(prompts).map((key) => ['prompts', key]);
  for (const path of paths) {
    const span = tree.spanAt(path);
    const leaveOut = (reason: string) =>
      notices.push({ span, message: `This prompt is left out, since ${reason}.` });
    // In a map, each key is a file and its value a label.
    for (const found of isObject(prompts)
      ? inFiles(path[1] ?? '', span, files)
      : entryAt(tree, path, files)) {
      if (typeof found === 'string') leaveOut(found);
      else if (filtersIn(found.text).some(({ name }) => ownFilters.includes(name)))
        leaveOut('it uses one of "nunjucksFilters", and Flipword never runs code');
      else drafts.push(found);
    }
  }
  if (drafts.length === 0)
    throw badInput(
      `It has no prompt that Flipword can use. ${notices[0]?.message ?? 'List some under "prompts".'}`,
    );
  return {
    drafts:
      drafts.length > 1 ? drafts.map((draft, index) => ({ ...draft, name: String(index + 1) })) : drafts,
    notices,
  };
}

function entryAt(tree: Tree, path: Path, files: NamedFiles): Found[] {
  const entry = valueAt(tree.value, ...path);
  if (isChat(entry)) return [{ ...chatAt(tree, path), language: withHeadings(JINJA) }];
  const keys = [[], ['raw'], ['id']].find((place) => typeof valueAt(entry, ...place) === 'string');
  const text = keys && scalarOf(valueAt(entry, ...keys));
  if (!keys || !text) return ['it is not a text (one that starts with {{ needs quotes)'];
  if (FILE_URL.test(text) || BARE_PATH.test(text)) return inFiles(text, tree.spanAt(path), files);
  if (/^[a-z]+:\/\/\S+$/.test(text)) return ['it is kept by a service'];
  return [draftOf({ text, cell: tree.cellAt([...path, ...keys]) })];
}

function inFiles(reference: string, span: Span, files: NamedFiles): Found[] {
  const pattern = reference.replace(FILE_URL, '$1');
  return (isCode(pattern) ? [pattern] : files.matching(pattern)).flatMap((name): Found[] => {
    if (isCode(name)) return [`${name} is code, which Flipword never runs`];
    if (/\.(?:csv|jsonl)$/i.test(name)) return ['Flipword reads no tables of prompts'];
    const { file, source } = files.read(name);
    return inFile(name, () => draftsIn(source, name)).map((found) =>
      typeof found === 'string' ? found : { ...found, namedFile: { span, file, source } },
    );
  });
}

function draftsIn(source: string, name: string): Found[] {
  if (/\.ya?ml$/i.test(name)) {
    const tree = treeOf(source, name);
    if (isChat(tree.value)) return [{ ...chatAt(tree, []), language: withHeadings(JINJA) }];
  }
  const rules = /\.txt$/i.test(name) ? spansOf(source, /^[ \t]*---[ \t]*$/gm) : [];
  return [{ end: 0 }, ...rules]
    .map(({ end }, index) => passageIn(source, { start: end, end: rules[index]?.start ?? source.length }))
    .filter(({ text }) => text)
    .map(draftOf);
}

/** A text that is a JSON list of messages is sent as those. */
function draftOf({ text, cell }: Passage): Found {
  if (!JSON_CHAT.test(text)) return { text, cell, language: JINJA };
  let chat: Passage;
  try {
    chat = chatAt(jsonTree(text), []);
  } catch (error) {
    if (!(error instanceof FlipwordError)) throw error;
    return 'it is not a JSON list of text messages as it stands. Keep tags inside each "content"';
  }
  return {
    text: chat.text,
    cell: {
      units: chat.cell.units.map((unit) => spanOfUnits(cell.units, unit)),
      rewrite: (changes) => chat.cell.rewrite(changes).flatMap(cell.rewrite),
    },
    language: withHeadings(JINJA),
  };
}
