import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cli } from '../support/cli';
import { folderWith, INTENTS, REVIEWS, ROOT } from '../support/files';

/** An environment with requirements.txt, as .ci/run creates it. */
const BIN = path.join(process.env.PYTHON_PREFIX ?? path.join(ROOT, '.tools', 'python'), 'bin');
const env = {
  ...process.env,
  PATH: BIN + path.delimiter + process.env.PATH,
  MLFLOW_DISABLE_TELEMETRY: 'true',
  DO_NOT_TRACK: 'true',
  PYTHONDONTWRITEBYTECODE: '',
  HF_HUB_DISABLE_UPDATE_CHECK: 'true',
  // Python 3.15 refuses a huge time-out, which a mirror's settings may give.
  HF_HUB_ETAG_TIMEOUT: '300',
};

/** Starts a server on a free port of loopback, and waits until `health` answers. */
async function served(program, args, health) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const port = String(probe.address().port);
  await once(probe.close(), 'close');
  const options = { cwd: folderWith(), env, detached: true, stdio: 'ignore' };
  const server = spawn(program, [...args, '--host', '127.0.0.1', '--port', port], options);
  onTestFinished(() => void process.kill(-server.pid, 'SIGKILL'));
  const url = `http://127.0.0.1:${port}`;
  await vi.waitFor(() => fetch(url + health), { timeout: 90_000, interval: 500 });
  return url;
}

async function expectConfirmedFlips(...flags) {
  const run = (...args) => cli([...args, '--json', ...flags], { cwd: path.dirname(INTENTS), env });
  const { lines } = await run('attack', INTENTS, '--recipe', 'typos', '--limit', '16');
  expect(lines.map(({ prediction }) => prediction)).toEqual(lines.map(({ label }) => label));
  const flipped = lines.filter(({ outcome }) => outcome === 'flipped');
  expect(flipped.length).toBeGreaterThan(0);
  const [{ text, prediction, scores }] = flipped[0].variants;
  expect((await run('predict', '--text', text)).lines[0].prediction).toBe(prediction);
  return scores;
}

test('the scikit-learn example works as it stands', async () => {
  expect(Object.keys(await expectConfirmedFlips('--model', 'tfidf', '--approve'))).toHaveLength(4);
});

test.each([
  ['predict', [], 0],
  ['predict_proba', ['--labels', 'hours,password,refund,track'], 4],
])('a real MLflow server of %s', async (method, flags, scoreCount) => {
  const model = path.join(folderWith(), 'model');
  const save = `import runpy, mlflow.sklearn
mlflow.sklearn.save_model(runpy.run_path("serve.py")["model"], ${JSON.stringify(model)}, pip_requirements=[], pyfunc_predict_fn="${method}")`;
  execFileSync('python', ['-c', save], { cwd: path.dirname(INTENTS), env, input: '' });

  const url = await served('mlflow', ['models', 'serve', '-m', model, '--env-manager', 'local'], '/ping');
  expect(Object.keys(await expectConfirmedFlips('--model', `mlflow:${url}`, ...flags))).toHaveLength(
    scoreCount,
  );
});

test('a real OpenAI-compatible server replies as the same model does here, and its flips hold', async () => {
  const name = 'HuggingFaceTB/SmolLM2-135M-Instruct';
  const url = await served('transformers', ['serve', name, '--dtype', 'float32'], '/health');
  const prompt = [
    '--prompt',
    'Review: {{text}}\nIs that review positive or negative? Answer in one word.',
    '--labels',
    'positive,negative',
  ];
  const run = async (model, ...args) =>
    (await cli([...args, ...prompt, '--max-reply-tokens', '8', '--model', model, '--json'])).lines;
  const remote = `openai:${name}@${url}/v1`;
  const replies = async (model) =>
    (await run(model, 'predict', REVIEWS, '--limit', '4')).map(({ prediction, reply }) => [
      prediction,
      reply,
    ]);
  expect(await replies(remote)).toEqual(await replies(name));

  const [{ prediction, variants }] = await run(
    remote,
    'attack',
    '--text',
    'A slow start, but the last hour is wonderful.',
    '--recipe',
    'typos',
    '--budget',
    '40',
  );
  expect(variants).toHaveLength(1);
  const [again] = await run(name, 'predict', '--text', variants[0].text);
  expect(again.prediction).toBe(variants[0].prediction);
  expect(again.prediction).not.toBe(prediction);
}, 240_000);
