import {
  type Alias,
  Composer,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  Parser,
  visit,
  YAMLSeq,
} from 'yaml';
import { badInput, defined, messageOf } from '../../errors';
import type { Span } from '../../text/spans';
import { MAX_DEPTH, TOO_DEEP } from '../limits';
import { lineEndingAt, lineNumberAt, linePrefix } from '../lines';
import { appendInBrackets, nodeFinder, notInList, type Path, type Tree } from './tree';
import { scalarCell } from './yamlScalars';

/** The parser is some fifty times slower than JSON's. */
const MAX_YAML_MEGABYTES = 10;
const MAX_ALIAS_COPIES = 10_000;

/** Several documents in one file are a list. Every scalar but null stays as it is spelt, so `no` is not false. */
export function yamlTree(written: string): Tree {
  // YAML lets a lone CR end a line, and the parser does not.
  const source = written.replace(/\r(?!\n)/g, '\n');
  if (source.length > MAX_YAML_MEGABYTES * 1e6)
    throw badInput(
      `It is over the limit of ${MAX_YAML_MEGABYTES} MB for YAML. Split it, or save it as JSON lines.`,
    );
  const composer = new Composer({ schema: 'failsafe', customTags: ['null'], merge: true, logLevel: 'error' });
  const all = [...composer.compose(tokensOf(source))];
  const [error] = all.flatMap(({ errors }) => errors);
  if (error) {
    const line = lineNumberAt(source, error.pos[0]);
    const reason = /^ *\t/.test(source.split('\n')[line - 1] ?? '')
      ? 'Indent with spaces, not tabs'
      : error.message;
    throw badInput(`It is not valid YAML (line ${line}: ${reason}). Mend that.`);
  }
  const documents = all.filter(({ contents }) => !isScalar(contents) || contents.value !== null);

  const targets = aliasTargets(documents);
  const resolved = (node: Node) => (isAlias(node) && targets.get(node)) || node;
  const childrenOf = (parent: Node): [string, Node][] => {
    const node = resolved(parent);
    if (isSeq(node))
      return node.items.flatMap((item, index) => (isNode(item) ? [[String(index), item]] : []));
    const pairs = (isMap(node) ? node.items : []).flatMap(({ key, value }): [string, Node][] =>
      isNode(key) && isNode(value) ? [[keyOf(resolved(key)), value]] : [],
    );
    const merged = pairs.flatMap(([key, value]) => {
      if (key !== '<<') return [];
      return isSeq(resolved(value)) ? childrenOf(value).map(([, map]) => map) : [value];
    });
    return [...merged.reverse().flatMap(childrenOf), ...pairs];
  };
  const stream = Object.assign(new YAMLSeq(), { items: documents.map(({ contents }) => contents) });
  const isSingle = documents.length === 1;
  const nodeAt = nodeFinder<Node>((isSingle && documents[0]?.contents) || stream, childrenOf);
  const spanAt = (path: Path) => spanOf(source, nodeAt(path));
  const values = documents.map(valueOf);

  return {
    source: written,
    value: isSingle ? values[0] : values,
    spanAt,
    cellAt(path) {
      const node = resolved(nodeAt(path));
      return scalarCell(source, defined(isScalar(node) ? node : undefined), spanOf(source, node));
    },
    isBare(path) {
      const node = resolved(nodeAt(path));
      return isScalar(node) && node.type === 'PLAIN' && !node.tag;
    },
    appendAfter(path, copy) {
      const list = nodeAt(path.slice(0, -1));
      if (path.length === 0 || !isSeq(list)) throw notInList();
      const item = spanAt(path);
      if (list.flow) return appendInBrackets(written, item, copy);
      const newline = lineEndingAt(written, item.end);
      const columnOf = (offset: number) => linePrefix(source, offset).length;
      const lead =
        list === stream
          ? `---${newline}`
          : `${' '.repeat(columnOf(source.indexOf('-', list.range?.[0])))}- `.padEnd(columnOf(item.start));
      // A comment at the end of the line stays with its row.
      const end = item.end + source.slice(item.end).search(/[\r\n]|$/);
      return { start: end, end, replacement: newline + lead + copy };
    },
  };
}

/** Depth is checked as the parser goes, since it is slow on a very deep file. */
function* tokensOf(source: string) {
  const parser = new Parser();
  // The lexer misreads a list that starts right after a byte-order mark.
  parser.offset = source.startsWith('\uFEFF') ? 1 : 0;
  for (const lexeme of new Lexer().lex(source.slice(parser.offset))) {
    yield* parser.next(lexeme);
    // The stack also holds the document and the current scalar.
    if (parser.stack.length > MAX_DEPTH + 2) throw badInput(`It ${TOO_DEEP}`);
  }
  yield* parser.end();
}

function aliasTargets(documents: Document[]): Map<Alias, Node | undefined> {
  const anchors = new Map<string, Node>();
  const targets = new Map<Alias, Node | undefined>();
  for (const document of documents) {
    visit(document, {
      Value(_, node) {
        if (node.anchor) anchors.set(node.anchor, node);
      },
      Alias(_, alias, ancestors) {
        const target = anchors.get(alias.source);
        if (target && ancestors.includes(target))
          throw badInput(`The alias *${alias.source} is inside what it stands for. Write it out.`);
        targets.set(alias, target);
      },
    });
  }
  return targets;
}

function valueOf(document: Document): unknown {
  try {
    return document.toJS({ maxAliasCount: MAX_ALIAS_COPIES });
  } catch (error) {
    throw badInput(
      `Its aliases cannot be expanded (${messageOf(error)}). The limit is ${MAX_ALIAS_COPIES.toLocaleString('en')} copies; write them out.`,
    );
  }
}

function keyOf(key: Node): string {
  return isScalar(key) && key.value !== null ? (key.source ?? '') : isScalar(key) ? '' : String(key);
}

/** Without the line breaks that end a block. */
function spanOf(source: string, node: Node): Span {
  const [start = 0, end = 0] = node.range ?? [];
  return { start, end: start + source.slice(start, end).trimEnd().length };
}
