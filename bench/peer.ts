import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Example } from '../server/documents/dataSet';
import { STOP_WORDS } from '../server/language/stopWords';
import { DEMONSTRATION_MODEL } from '../server/models/source';

const HOME = path.resolve('.tools', 'textattack');
const PYTHON = pythonIn(HOME);
const TORCH_HOME = path.resolve('.tools', 'python');
const NLTK_PREFIX = path.resolve('.tools', 'nltk');
/** TextAttack downloads its data on import unless it finds this file. */
const READY = path.join(HOME, 'post_install_check_3');

interface Timed {
  seconds: number;
  startUpSeconds: number;
}

export interface AttackFigures extends Timed {
  attacked: number;
  flipped: number;
  queries: number;
}

/** Installs TextAttack under .tools/, once. It takes about 8 GB. */
export function installPeer(): void {
  if (existsSync(READY)) return;
  // TextAttack needs these releases, which have no build for a later Python.
  run('micromamba', 'create', '-y', '-q', '-p', HOME, '-c', 'conda-forge', 'python=3.12', 'pip');
  run(PYTHON, '-m', 'pip', 'install', 'torch==2.8.0', 'transformers==4.56.2', 'textattack==0.3.11');
  run(PYTHON, '-m', 'pip', 'install', 'nltk==3.8.1');
  // The typo recipes need nothing else of NLTK's data.
  const stopWords = path.join(HOME, 'nltk_data', 'corpora', 'stopwords');
  mkdirSync(stopWords, { recursive: true });
  writeFileSync(path.join(stopWords, 'english'), [...STOP_WORDS].join('\n'));
  writeFileSync(READY, '');
}

/** pwws also needs NLTK's WordNet, which conda-forge has. */
export function installPeerWordNet(): void {
  if (!existsSync(NLTK_PREFIX))
    run('micromamba', 'create', '-y', '-q', '-p', NLTK_PREFIX, '-c', 'conda-forge', '--no-deps', 'nltk_data');
}

/** The Python of the tests, with PyTorch and transformers. It is installed under .tools/ if need be. */
export function torchPython(): string {
  const python = pythonIn(TORCH_HOME);
  if (!existsSync(python)) run(process.platform === 'win32' ? 'python' : 'python3', '-m', 'venv', TORCH_HOME);
  run(python, '-m', 'pip', 'install', '-q', '-r', 'test/python/requirements.txt');
  return python;
}

function pythonIn(home: string): string {
  return path.join(home, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
}

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: ['ignore', 2, 2] });
}

export function peerPredict(examples: Example[]) {
  return ask('predict', examples) as Timed & { probabilities: number[][] };
}

export function peerAttack(recipe: string, examples: Example[]) {
  return ask(recipe, examples) as AttackFigures & { pairs: { original: string; variant: string }[] };
}

function ask(task: string, examples: Example[]): unknown {
  const texts = examples.map(({ text }) => text);
  const labels = examples.map(({ label }) => Number(label));
  const answer = execFileSync(PYTHON, ['bench/peer.py'], {
    input: JSON.stringify({ task, model: DEMONSTRATION_MODEL, texts, labels }),
    env: {
      ...process.env,
      TA_CACHE_DIR: HOME,
      NLTK_DATA: [HOME, path.join(NLTK_PREFIX, 'lib')]
        .map((folder) => path.join(folder, 'nltk_data'))
        .join(path.delimiter),
    },
    stdio: 'pipe',
    encoding: 'utf8',
  });
  return JSON.parse(answer);
}
