import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cli } from '../support/cli';
import { folderWith, INTENTS, ROOT } from '../support/files';

/** An environment with requirements.txt, as .ci/run creates it. */
const BIN = path.join(process.env.PYTHON_PREFIX ?? path.join(ROOT, '.tools', 'python'), 'bin');
const env = {
  ...process.env,
  PATH: BIN + path.delimiter + process.env.PATH,
  MLFLOW_DISABLE_TELEMETRY: 'true',
  DO_NOT_TRACK: 'true',
};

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

  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const url = `http://127.0.0.1:${probe.address().port}`;
  await once(probe.close(), 'close');
  const args = [
    'models',
    'serve',
    '-m',
    model,
    '--env-manager',
    'local',
    '--host',
    '127.0.0.1',
    '--port',
    new URL(url).port,
  ];
  const server = spawn('mlflow', args, { cwd: path.dirname(model), env, detached: true, stdio: 'ignore' });
  onTestFinished(() => void process.kill(-server.pid, 'SIGKILL'));
  await vi.waitFor(() => fetch(`${url}/ping`), { timeout: 90_000, interval: 500 });

  expect(Object.keys(await expectConfirmedFlips('--model', `mlflow:${url}`, ...flags))).toHaveLength(
    scoreCount,
  );
});
