import { badInput } from '../../../errors';
import type { Tree } from '../../formats/tree';
import { yamlTree } from '../../formats/yaml';
import { type Passage, passageIn } from '../passages';

const OPENING = /^(?:\s|#[^\r\n]*[\r\n])*---[ \t]*(?=[\r\n])/;

/** The YAML between `---` lines at the top, if there is any, and the text below it. */
export function withFrontMatter(source: string): { tree: Tree; body: Passage } {
  const opening = OPENING.exec(source)?.[0];
  if (opening === undefined) return { tree: yamlTree(''), body: passageIn(source) };
  const closing = /^---[ \t]*$/m.exec(source.slice(opening.length));
  if (!closing) throw badInput('Its front matter is not closed. End it with a line of ---.');
  const end = opening.length + closing.index;
  return {
    tree: yamlTree(source.slice(0, end)),
    body: passageIn(source, { start: end + closing[0].length, end: source.length }),
  };
}
