import { expect, test } from 'vitest';
import { attack, predict } from '../../server';
import { sum } from '../../server/numbers';
import { subject, useModels } from '../support/models';

const { open, language } = useModels();
const TEXTS = [
  'A warm, funny and engaging film.',
  'The plot is dull and the acting is weak.',
  'A clever story, told with great care.',
  'It feels long and goes nowhere.',
];

test("on pwws's candidates, climbing flips as many texts with fewer queries", async () => {
  const model = await open();
  const own = { transformations: ['wordnet'], constraints: ['keep-stop-words'], search: 'climbing' };
  const [theirs, ours] = await Promise.all(
    ['pwws', own].map((recipe) =>
      Promise.all(TEXTS.map((text) => attack(model, subject(text), { recipe, language, judge: false }))),
    ),
  );
  const flipped = (results) => results.filter(({ outcome }) => outcome === 'flipped');
  const queriesOf = (results) => sum(results.map(({ queries }) => queries));
  expect(flipped(ours).length).toBeGreaterThanOrEqual(Math.max(3, flipped(theirs).length));
  expect(queriesOf(ours)).toBeLessThan(queriesOf(theirs));
  for (const { prediction, variants } of flipped(ours))
    expect((await predict(model, subject(variants[0].text))).prediction).not.toBe(prediction);
});
