import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { badInput } from '../../errors';
import { inFile, readTextFile } from '../file';
import { jsonTree } from '../formats/json';
import type { Tree } from '../formats/tree';
import { yamlTree } from '../formats/yaml';

const PROJECT_MARKS = ['flipword.json', '.git'];

export function isCode(name: string): boolean {
  return /^(?:exec|python|golang|ruby|package):|\.(?:[cm]?[jt]s|py|rb|go|sh|bash|bat|cmd|ps1|pl|exe)(?::[\w.]+)?$/i.test(
    name,
  );
}

export function treeOf(source: string, fileName: string): Tree {
  return /\.json$/i.test(fileName) ? jsonTree(source) : yamlTree(source);
}

/** The files that a prompt file names. What they hold is sent to a model, so only the project's own are read. */
export class NamedFiles {
  private readonly folder: string;

  /** `changed` stands in for what is on disk. */
  constructor(
    fileName: string,
    private readonly changed?: { file: string; source: string },
  ) {
    this.folder = path.dirname(path.resolve(fileName));
  }

  pathOf(name: string): string {
    const file = this.confined(name);
    if (!statSync(file).isFile()) throw badInput(`${name} is not a file. Name one.`);
    return file;
  }

  read(name: string): { file: string; source: string } {
    const file = this.pathOf(name);
    return file === this.changed?.file ? this.changed : { file, source: readTextFile(file) };
  }

  treeIn(name: string): Tree {
    const { source } = this.read(name);
    return inFile(name, () => treeOf(source, name));
  }

  /** The names that a glob stands for, in order. Any other name stands for itself. */
  matching(name: string): string[] {
    const { isGlob, base, glob } = picomatch.scan(name);
    if (!isGlob || existsSync(path.resolve(this.folder, name))) return [name];
    const isMatch = picomatch(glob, { windows: true });
    const names = readdirSync(this.confined(base), { recursive: /\/|\*\*/.test(glob), encoding: 'utf8' })
      .filter((entry) => isMatch(entry))
      .map((entry) => path.join(base, entry));
    if (names.length === 0) throw badInput(`No file matches ${name}. Check the path.`);
    return names.sort();
  }

  private confined(name: string): string {
    const written = path.resolve(this.folder, name);
    const outside = () => badInput(`${name} is outside the project, so it is not read. Move it inside.`);
    // Before the disk is touched, since even a look at a network path sends something.
    if (path.parse(written).root !== path.parse(this.folder).root) throw outside();
    if (!existsSync(written)) throw badInput(`There is no file ${name}. Check the path.`);
    const folder = realpathSync(this.folder);
    const real = realpathSync(written);
    const fromProject = path.relative(projectAround(folder) ?? folder, real);
    if (fromProject.split(path.sep)[0] === '..' || path.isAbsolute(fromProject)) throw outside();
    const steps = path.relative(folder, real).split(path.sep);
    if (steps.some((step) => step.startsWith('.') && step !== '..'))
      throw badInput(`${name} is a hidden file, so it is not read. Rename it, if it holds no secret.`);
    return written;
  }
}

function projectAround(folder: string): string | undefined {
  if (PROJECT_MARKS.some((mark) => existsSync(path.join(folder, mark)))) return folder;
  const parent = path.dirname(folder);
  return parent === folder ? undefined : projectAround(parent);
}
