import { badInput } from '../../errors';
import type { Span } from '../../text/spans';
import { type Cell, spanOfUnits } from '../cells';
import { isObject, keysAt, type Path, scalarOf, type Tree, typedAt, valueAt } from '../formats/tree';
import type { SoundRecord } from '../records';
import type { Values } from './languages/language';
import { isCode, type NamedFiles } from './namedFiles';
import { passageIn } from './passages';

interface GivenValue {
  value: unknown;
  /** A scalar as it is spelt. */
  text?: string;
  cell: () => Cell;
}

/** A case's values, by their variables. */
export type Given = Map<string, GivenValue>;

export function valueGivenAt(tree: Tree, path: Path): GivenValue {
  const value = typedAt(tree, path);
  return { value, text: scalarOf(valueAt(tree.value, ...path)), cell: () => tree.cellAt(path) };
}

export function givenAt(tree: Tree, path: Path): Given {
  const names = isObject(valueAt(tree.value, ...path)) ? keysAt(tree.value, ...path) : [];
  return new Map(names.map((name) => [name, valueGivenAt(tree, [...path, name])]));
}

export function valuesOf(given: Given): Values {
  return Object.fromEntries([...given].map(([name, { value }]) => [name, value]));
}

/** The variables in the JSON or YAML file that is named at `span`. */
export function givenInFile(name: string, span: Span, files: NamedFiles): Given {
  const given = givenAt(files.treeIn(name), []);
  return new Map([...given].map(([variable, { value }]) => [variable, fromFile(value, name, () => span)]));
}

/** Puts a file's content in place of each value that is a `reference` to it. */
export function withNamedFiles(given: Given, reference: RegExp, files: NamedFiles): Given {
  const resolved = (own: GivenValue) => {
    const name = reference.exec(own.text ?? '')?.[1];
    if (!name) return own;
    if (isCode(name)) throw badInput(`${name} is code, which Flipword never runs. Write its value out.`);
    const isData = /\.(?:json|ya?ml)$/i.test(name);
    const value = isData ? typedAt(files.treeIn(name), []) : passageIn(files.read(name).source).text;
    return fromFile(value, name, () =>
      spanOfUnits(own.cell().units, { start: 0, end: own.text?.length ?? 0 }),
    );
  };
  return new Map([...given].map(([variable, own]) => [variable, resolved(own)]));
}

/** Every part of it lies where the file is named. */
function fromFile(value: unknown, name: string, place: () => Span): GivenValue {
  const text = scalarOf(value);
  const rewrite = () => {
    throw badInput(`This text comes from ${name}, so edit it there.`);
  };
  return { value, text, cell: () => ({ units: Array<Span>(text?.length ?? 0).fill(place()), rewrite }) };
}

/** A row that takes no other after it, unless its `append` is replaced. */
export function caseRecord(span: Span, given: Given): SoundRecord {
  return {
    span,
    variables: [...given.keys()],
    get: (name) => given.get(name)?.text,
    typed: (name) => given.get(name)?.value,
    cellOf(name) {
      const own = given.get(name);
      if (own?.text === undefined) throw badInput(`This case has no text of its own in "${name}".`);
      return own.cell();
    },
    append() {
      throw badInput(
        'This format holds only one sample. Keep more cases in a data set, and bind it to the prompt.',
      );
    },
  };
}
