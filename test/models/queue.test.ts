import { expect, onTestFinished, test, vi } from 'vitest';
import { Priority } from '../../server/models/model';
import { BatchQueue } from '../../server/models/queue';

/** A queue over a function that upper-cases, where a text's length is its group and its tokens. */
function setUp(tokensPerLetter = 1, lanes = 1) {
  const batches = [];
  const queue = new BatchQueue(
    async (inputs) => {
      batches.push(inputs);
      if (inputs.includes('fail')) throw new Error('failed');
      return inputs.map((input) => [input.toUpperCase()]);
    },
    1,
    { lanes },
  );
  const job = (input) => ({
    input,
    key: input,
    group: String(input.length),
    tokens: input.length * tokensPerLetter,
  });
  return {
    batches,
    run: async (inputs, scheduling = {}) => (await queue.run(inputs.map(job), scheduling)).flat(),
  };
}

test('callers share batches of one length, and no input runs twice', async () => {
  const { batches, run } = setUp();
  expect(await Promise.all([run(['a', 'bb', 'a']), run(['c', 'bb'])])).toEqual([
    ['A', 'BB', 'A'],
    ['C', 'BB'],
  ]);
  expect(await run(['c', 'd'])).toEqual(['C', 'D']);
  expect(batches).toEqual([['a', 'c'], ['bb'], ['d']]);
});

test('the cursor goes first and alone, then visible rows, in batches near 200 tokens', async () => {
  const { batches, run } = setUp(100);
  await Promise.all([
    run(['a', 'b', 'c'], { priority: Priority.background }),
    run(['v'], { priority: Priority.visible }),
    run(['x'], { priority: Priority.cursor }),
  ]);
  expect(batches).toEqual([['x'], ['v', 'a'], ['b', 'c']]);
});

test('background work does not slip in between the steps of a search for the cursor', async () => {
  const { batches, run } = setUp(1, 2);
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const search = async () => [await run(['x']), await run(['y'])];
  const background = run(['bb'], { priority: Priority.background });
  await search();
  vi.runAllTimers();
  await background;
  expect(batches).toEqual([['x'], ['y'], ['bb']]);
});

test('a little work is split between the idle lanes', async () => {
  const { batches, run } = setUp(1, 2);
  await run(['a', 'b', 'c', 'd']);
  expect(batches).toEqual([
    ['a', 'b'],
    ['c', 'd'],
  ]);
});

test('cancelled work is dropped, unless another caller wants it', async () => {
  const { batches, run } = setUp();
  const controller = new AbortController();
  const cancelled = run(['a', 'b'], { signal: controller.signal });
  const kept = run(['b']);
  controller.abort();
  await expect(cancelled).rejects.toMatchObject({ name: 'AbortError' });
  expect(await kept).toEqual(['B']);
  expect(batches).toEqual([['b']]);
});

test('a failed batch fails only its own callers', async () => {
  const { run } = setUp();
  expect(await Promise.allSettled([run(['fail']), run(['ok'])])).toMatchObject([
    { status: 'rejected' },
    { value: ['OK'] },
  ]);
});
