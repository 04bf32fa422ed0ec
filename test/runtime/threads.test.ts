import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DEMONSTRATION_MODEL, locateModel, ModelRegistry } from '../../server';
import { createProgram } from '../../server/cli/program';
import { sum } from '../../server/numbers';
import { shareThreads } from '../../server/runtime/lanes';

test('threads are shared between lanes: all that are asked for, or else up to eight', () => {
  expect([1, 2, 3, 6, 64].map((cores) => shareThreads(undefined, cores))).toEqual([
    [1],
    [1, 1],
    [1, 1],
    [3, 3],
    [4, 4],
  ]);
  expect([1, 3, 16].map((limit) => shareThreads(limit, 64))).toEqual([[1], [2, 1], [4, 4, 4, 4]]);
  for (let limit = 1; limit <= 40; limit++)
    for (const cores of [1, 2, 12, 64]) expect(sum(shareThreads(limit, cores))).toBe(limit);
});

test('a bound on threads reaches the runtime and the tokenizer, and changes no answer', async () => {
  vi.stubEnv('RAYON_NUM_THREADS', '');
  const run = async (threads) => {
    const registry = new ModelRegistry({ threads });
    onTestFinished(() => registry.close());
    const model = await registry.open(locateModel(DEMONSTRATION_MODEL, '.'));
    const texts = ['A lovely film.', 'So dull.', 'Long, slow and somehow rather moving. '.repeat(8)];
    const outputs = [await model.predict(texts), await model.predict(texts, { approximate: true })];
    const { pid, lanes } = registry.inference;
    const running = process.platform === 'linux' ? readdirSync(`/proc/${pid}/task`).length : threads;
    return { outputs, lanes, running, pool: process.env.RAYON_NUM_THREADS };
  };
  const [one, five] = [await run(1), await run(5)];
  expect([one, five]).toMatchObject([
    { lanes: 1, pool: '1' },
    { lanes: 2, pool: '5' },
  ]);
  expect(five.running - one.running).toBeGreaterThanOrEqual(4);
  expect(five.outputs).toEqual(one.outputs);
});

test('each command that runs a model takes --threads, and a bad number is refused', async () => {
  const program = createProgram(new AbortController().signal);
  const leaves = program.commands.flatMap((command) =>
    command.commands.length > 0 ? command.commands : command,
  );
  const without = leaves.filter((command) => !command.helpInformation().includes('--threads <n>'));
  expect(without.map((command) => command.name()).sort()).toEqual(['fetch', 'giveaways', 'rows']);
  await expect(program.parseAsync(['predict', '--threads', '9999'], { from: 'user' })).rejects.toThrow(
    'from 1 to 256',
  );
  vi.stubEnv('FLIPWORD_THREADS', 'many');
  expect(() => new ModelRegistry().inference.lanes).toThrow('FLIPWORD_THREADS cannot be many');
});
