import { type Check, kindOfCheck } from '../../../text/checks';
import { isContainer, keysAt, type Path, scalarOf, type Tree, typedAt, valueAt } from '../../formats/tree';
import type { Notice, SoundRecord } from '../../records';
import { isCode, type NamedFiles } from '../namedFiles';
import { passageIn } from '../passages';
import { textOf } from '../settings';

export const FILE_URL = /^file:\/\/(.+)$/;

const CODE_TYPE = /^(?:not-)?(?:javascript|python|ruby|fn|eval|file)$/;
/** promptfoo's other types, which tell `similar: hello` in a table from a reply that starts `Note: `. */
const OTHER_TYPE =
  /^(?:not-)?(?:llm-rubric|grade|g-eval|similar|factuality|classifier|moderation|answer-relevance|select-best|levenshtein|rouge-n|bleu|gleu|meteor|latency|cost|webhook|word-count|finish-reason|(?:is|contains|context|model-graded|perplexity)(?:-[a-z-]+)|perplexity)$/;

type Read = Required<Pick<SoundRecord, 'assertions' | 'notices'>>;

/** The check, if it can be made, and what of it is left out. */
function checkOf(type: string, value: unknown): { check?: Check; message?: string } {
  const leftOut = (reason: string) => ({ message: `This "${type}" assertion is left out, since ${reason}.` });
  const kind = kindOfCheck(type);
  if (!type) return { message: 'This assertion is left out, since it has no type.' };
  if (CODE_TYPE.test(type)) return leftOut('Flipword never runs code');
  if (!kind) return leftOut('Flipword has no such check');
  if (kind.name === 'is-json' || kind.name === 'contains-json') {
    if (!value) return { check: { type } };
    if (kind.isNegated) return leftOut('Flipword checks no schemas');
    return { check: { type }, message: 'This schema is left out. The reply is only checked for JSON.' };
  }
  if (kind.name === 'equals' && isContainer(value))
    return { check: { type: `${type}-json`, value: JSON.stringify(value) } };
  if (kind.quantifier && Array.isArray(value)) return { check: { type, value: value.map(String) } };
  const text = scalarOf(value);
  return text || (text === '' && kind.name === 'equals')
    ? { check: { type, value: text } }
    : leftOut('its value is not a text');
}

/** Those of the test at `path`. */
export function assertionsAt(tree: Tree, path: Path, files: NamedFiles): Read {
  const read: Read = { assertions: [], notices: [] };
  const visit = (holder: Path) => {
    for (const key of keysAt(tree.value, ...holder, 'assert')) {
      const place = [...holder, 'assert', key];
      const tell = (message: string) => read.notices.push({ span: tree.spanAt(place), message });
      const reference = textOf(valueAt(tree.value, ...place), '$ref');
      const assertion = typedAt(tree, reference ? reference.split('/').slice(1) : place);
      const type = textOf(assertion, 'type')?.trim().toLowerCase() ?? reference ?? '';
      const named = FILE_URL.exec(textOf(assertion, 'value') ?? '')?.[1];
      // With no weight, an assertion always passes.
      if (valueAt(assertion, 'weight') === 0) continue;
      if (valueAt(assertion, 'transform') || (named && isCode(named)))
        tell(`This "${type}" assertion is left out, since Flipword never runs code.`);
      else if (type === 'assert-set' && !valueAt(assertion, 'threshold') && !reference) visit(place);
      else {
        const isRead = named && kindOfCheck(type);
        const { check, message } = checkOf(
          type,
          isRead ? valueIn(named, files) : valueAt(assertion, 'value'),
        );
        if (check) read.assertions.push(check);
        if (message) tell(message);
      }
    }
  };
  visit(path);
  return read;
}

function valueIn(name: string, files: NamedFiles): unknown {
  return /\.(?:json|ya?ml)$/i.test(name)
    ? typedAt(files.treeIn(name), [])
    : passageIn(files.read(name).source).text;
}

export function isAssertionColumn(column: string): boolean {
  return /^__expected\d*$/i.test(column);
}

/** Those in a row's `__expected` cells, each `type: value` or a bare text to equal. */
export function assertionsInCells(record: SoundRecord, columns: string[]): Read {
  const assertions: Check[] = [];
  const notices: Notice[] = [];
  for (const cell of columns
    .filter(isAssertionColumn)
    .map((column) => String(record.get(column) ?? '').trim())
    .filter(Boolean)) {
    const [, type = '', value] = /^([a-z-]+)(?:\([\d.]+\))?(?::(.*))?$/s.exec(cell) ?? [];
    const isTyped =
      type.endsWith('-json') || (value !== undefined && (kindOfCheck(type) ?? CODE_TYPE.test(type)));
    const { check, message } =
      isTyped || (OTHER_TYPE.test(type) && (value !== undefined || /[-(]/.test(cell)))
        ? checkOf(type, value?.trim())
        : checkOf('equals', cell);
    if (check) assertions.push(check);
    if (message) notices.push({ span: record.span, message });
  }
  return { assertions, notices };
}
