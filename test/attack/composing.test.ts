import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import {
  attack,
  Examiner,
  keepsTo,
  locateModel,
  looseExample,
  part,
  predict,
  variantsOf,
} from '../../server';
import { FLAGS } from '../../server/analyses/flags/flags';
import { openDryRun } from '../../server/models/external/dryRun';
import { parseConfig } from '../../server/workspace/config';
import { eventually, openEditor, switchedOff } from '../lsp/editor';
import { brittleModel } from '../support/brittle';
import { cli } from '../support/cli';
import { folderWith, tinyModel } from '../support/files';
import { subject, useModels } from '../support/models';

const { language } = useModels();
const TEXT = 'seven brave little goats climb steep rocky hills every morning';
const suffixed = {
  transform: (word) => ['a', 'b', 'c'].map((end) => ({ replacement: word + end, kind: 'suffix' })),
};
const changedIn = (text) => text.split(' ').filter((word) => !TEXT.split(' ').includes(word));
const SEARCHES = [
  ...['delete', 'unknown', 'saliency'].map((by) => ({ part: 'importance', by })),
  { part: 'beam', width: 3 },
  ...['alzantot', 'improved'].map((form) => ({ part: 'genetic', form })),
  ...['zang', 'leap'].map((form) => ({ part: 'particle-swarm', form })),
  { part: 'differential-evolution' },
];

test.each(SEARCHES)('%j finds a flip of three edits, and never passes a limit on the way', async (search) => {
  const isAllowed = (text) => !/goats[abc]/.test(text) || !/hills[abc]/.test(text);
  const recipe = {
    transformations: [suffixed],
    constraints: [{ part: 'max-share', share: 0.3 }, { admits: async ({ text }) => isAllowed(text) }],
    search,
    budget: 1500,
  };
  const { variants } = await attack(brittleModel(TEXT, 3.1), subject(TEXT), { recipe, judge: false });
  expect(variants[0].edits).toHaveLength(3);

  const model = brittleModel(TEXT, 30);
  await attack(model, subject(TEXT), { recipe, judge: false });
  expect(Math.max(...model.asked.map((text) => changedIn(text).length))).toBe(3);
  expect(model.asked.filter((text) => !isAllowed(text))).toEqual([]);
});

test('a genetic search breeds mostly from its fitter members', async () => {
  const genetic = part.search({ part: 'genetic', form: 'improved', rounds: 1 });
  let children;
  const watched = {
    async *search(space, original) {
      const searching = genetic.search(space, original);
      // Of the ten members, only the one that edits the first word is fit. Then come their nine children.
      const scored = (variant) => ({ ...variant, score: variant.text.startsWith('seven ') ? 0 : 1 });
      let step = await searching.next();
      while (step.value.length !== 9) step = await searching.next(step.value.map(scored));
      children = step.value.map(scored);
      yield [];
    },
  };
  const recipe = { transformations: [suffixed], search: watched };
  await attack(brittleModel(TEXT, 30), subject(TEXT), { recipe });
  expect(children.filter(({ score }) => score > 0).length).toBeGreaterThan(4);
});

test('a word is edited again only as often as the recipe says, and never into what is ruled out', async () => {
  const model = brittleModel('goat', 30);
  const recipe = { transformations: [suffixed], search: { part: 'beam', width: 30 }, editsPerWord: 3 };
  await attack(model, subject('goat'), { recipe, notSame: [['goat', 'goatab']] });
  expect(Math.max(...model.asked.map(({ length }) => length))).toBe('goat'.length + 3);
  expect(model.asked).toContain('goataa');
  expect(model.asked).not.toContain('goatab');
  const slips = { transformations: ['typo'], search: 'beam' };
  expect((await attack(model, subject('goat'), { recipe: slips, without: ['typo'] })).queries).toBe(1);
});

test('a search of your own cannot report what breaks a rule', async () => {
  const cheating = {
    *search(space) {
      yield [{ ...space.probe(space.setting.words.slice(0, 2), 'x'), isProbe: false }];
    },
  };
  const outcomeOf = async (options) =>
    (
      await attack(brittleModel(TEXT, 0.4), subject(TEXT), {
        recipe: { transformations: [suffixed], search: cheating },
        judge: false,
        ...options,
      })
    ).outcome;
  expect(await outcomeOf({})).toBe('flipped');
  expect(await outcomeOf({ maxEdits: 1 })).toBe('held');
  expect(await outcomeOf({ protectedWords: ['brave'] })).toBe('held');
});

test('the worst score is reported where nothing flips, and sought past a flip', async () => {
  const recipe = { goal: 'worst-score', transformations: [suffixed], search: 'beam', maxEdits: 3 };
  const model = brittleModel(TEXT, 6);
  const { outcome, variants } = await attack(model, subject(TEXT), { recipe, judge: false });
  const all = await Promise.all(model.asked.map(async (text) => (await predict(model, text)).scores.held));
  expect([outcome, variants[0].isFlip, variants[0].scores.held]).toEqual([
    'lowered',
    false,
    Math.min(...all),
  ]);
  expect(await attack(brittleModel(TEXT, 0.4), subject(TEXT), { recipe, judge: false })).toMatchObject({
    outcome: 'flipped',
    variants: [{ edits: { length: 3 } }],
  });
  expect(await attack(model, subject(TEXT), { recipe, judge: false, budget: 5 })).toMatchObject({
    isCutShort: true,
  });
});

test('a probability bar that is met without a flip is not called one', async () => {
  const recipe = {
    goal: { part: 'probability-below', bar: 0.99 },
    transformations: [suffixed],
    search: 'beam',
  };
  const { outcome, variants } = await attack(brittleModel(TEXT, 6.5), subject(TEXT), {
    recipe,
    judge: false,
  });
  expect([outcome, variants[0].prediction]).toEqual(['lowered', 'held']);
  expect(variants[0].scores.held).toBeLessThan(0.99);
  expect((await attack(brittleModel(TEXT, 2), subject(TEXT), { recipe, judge: false })).outcome).toBe(
    'skipped',
  );
});

test.each([
  [{ search: 'genetic', transformations: ['word-deletion'] }, {}, 'word-deletion changes their number'],
  [{ goal: 'fewest-words' }, {}, 'needs a transformation that drops words'],
  [{ search: { part: 'importance', by: 'gradient' } }, {}, 'needs gradients, which brittle does not give'],
  [{}, { isLabelOnly: true }, 'the search beam needs scores'],
  [{ goal: 'low-bleu' }, {}, 'is for a model that writes'],
  [{ goal: 'probability-below' }, { task: 'regression' }, 'needs the probability of one label'],
  [{ transformations: ['wordnet'] }, {}, 'needs the helper models'],
  [{ search: { part: 'beam', width: 0 } }, {}, 'search.width: Too small'],
  [{ search: { part: 'beam', depth: 2 } }, {}, '"depth"'],
  [{ constraints: ['polite'] }, {}, 'constraints.0: name a constraint'],
  [{ constraints: [{ part: 'polite' }] }, {}, 'Choose one of: keep-stop-words'],
])('%j is refused with the reason', async (changes, traits, reason) => {
  const recipe = { transformations: ['typo'], search: 'beam', ...changes };
  await expect(attack({ ...brittleModel(TEXT, 1), ...traits }, subject(TEXT), { recipe })).rejects.toThrow(
    reason,
  );
});

test('parts work alone', async () => {
  const constraints = ['keep-stop-words'];
  const variants = await variantsOf(subject('a dull film'), {
    transformations: ['word-deletion'],
    constraints,
  });
  expect(variants.map(({ text }) => text)).toEqual(['a film', 'a dull']);
  const edits = [{ field: 'text', start: 0, end: 1, replacement: 'one', kind: 'mine' }];
  expect(await keepsTo(subject('a dull film'), edits, constraints)).toBe(false);
  expect(await keepsTo(subject('a dull film'), edits, ['max-levenshtein'])).toBe(true);
  expect(part.constraint({ part: 'min-word-length', characters: 5 }).allowsWord({ text: 'dull' })).toBe(
    false,
  );
});

test('a stop word that is kept from swaps alone may be merged, or follow a new word', async () => {
  const constraints = [{ part: 'keep-stop-words', isSwapsOnly: true }];
  const allows = (end) =>
    keepsTo(
      subject('a dull film'),
      [{ field: 'text', start: 0, end, replacement: 'so', kind: 'mine' }],
      constraints,
    );
  expect(await Promise.all([0, 1, 6].map(allows))).toEqual([true, false, true]);
});

test('a dry run counts all of a search that needs gradients, or has an easy goal', async () => {
  const { model, counts } = await openDryRun(locateModel(tinyModel(), '.'), [subject(TEXT)]);
  const recipe = {
    goal: { part: 'probability-below', bar: 0.99 },
    transformations: [{ part: 'gradient-swap', count: 2 }],
    search: { part: 'importance', by: 'gradient' },
  };
  expect((await attack(model, subject(TEXT), { recipe, language })).outcome).toBe('held');
  expect(counts.queries).toBe(1 + 2 * 10);
});

test('a gradient points to the target, if there is one', async () => {
  const scoring = (...shares) => ({
    kind: 'scores',
    labels: ['a', 'b', 'c'],
    logProbabilities: shares.map(Math.log),
  });
  const objectives = [];
  const model = {
    ...brittleModel(TEXT, 1),
    labels: ['a', 'b', 'c'],
    predict: async (texts) => texts.map(() => scoring(0.8, 0.1, 0.1)),
    gradients: { of: async (_, objective) => void objectives.push(objective) },
  };
  const recipe = { transformations: [suffixed], search: { part: 'importance', by: 'gradient' } };
  await attack(model, subject(TEXT), { recipe, target: 'c' });
  expect(objectives[0](scoring(0.6, 0.1, 0.3))).toBeGreaterThan(objectives[0](scoring(0.6, 0.3, 0.1)));
});

test('a stored result goes by the definition, and none is kept of your own functions', async () => {
  const row = looseExample(TEXT);
  const model = { ...brittleModel(TEXT, 0.4), cacheKey: folderWith(), deterministic: true };
  const kindOf = async (transformation) => {
    const recipes = { mine: { transformations: [transformation], search: 'beam' } };
    const examiner = await Examiner.open(model, [row], { recipes });
    return (await examiner.attack(row, { recipe: 'mine', judge: false })).variants[0].edits[0].kind;
  };
  const marking = (kind) => ({ transform: (word) => [{ replacement: `${word}!`, kind }] });
  for (const kind of ['deletion', 'insertion']) {
    expect(await kindOf(kind)).toBe(kind);
    expect(await kindOf(marking(kind))).toBe(kind);
  }
  // A result is written in the background.
  await eventually(async () => {
    const asked = model.asked.length;
    await kindOf('deletion');
    expect(model.asked).toHaveLength(asked);
  });
});

const RECIPES = {
  mine: {
    summary: 'my own',
    goal: 'worst-score',
    transformations: ['deletion'],
    search: 'beam',
    maxEdits: 1,
  },
  unfit: { transformations: ['word-deletion'], search: 'genetic' },
};
const PROJECT = {
  'flipword.json': JSON.stringify({ bindings: [{ files: '*.csv', model: tinyModel() }], recipes: RECIPES }),
  'a.csv': 'text\nSuch a wonderful day.\n',
};

test("a project's recipes are listed and run, and an unfit one leaves --out alone", async () => {
  const cwd = folderWith({ ...PROJECT, 'out.txt': 'kept' });
  const [listed, run, refused] = await Promise.all([
    cli(['list', '--json'], { cwd }),
    cli(['attack', 'a.csv', '--recipe', 'mine'], { cwd }),
    cli(['attack', 'a.csv', '--recipe', 'unfit', '--out', 'out.txt'], { cwd }),
  ]);
  const named = (name) => listed.lines.find((line) => line.name === name);
  expect(named('mine')).toMatchObject({ kind: 'recipe', summary: 'my own', definition: { maxEdits: 1 } });
  expect(named('beam').parameters.width.default).toBe(1);
  expect(run.stdout).toMatch(/deletion; validity/);
  expect([refused.status, readFileSync(path.join(cwd, 'out.txt'), 'utf8')]).toEqual([2, 'kept']);
  expect(refused.stderr).toContain(named('unfit').problem);

  const copies = listed.lines.filter(({ definition }) => definition);
  const recipes = Object.fromEntries(copies.map(({ name, definition }) => [`my-${name}`, definition]));
  expect(Object.keys(parseConfig(JSON.stringify({ recipes }), 'f').recipes)).toHaveLength(copies.length);
  expect(() => parseConfig(JSON.stringify({ recipes: { PWWS: RECIPES.mine } }), 'f')).toThrow('another name');
});

test('the panel offers the recipes that suit the model', async () => {
  const settings = { diagnostics: { severity: switchedOff('wording-flip', ...FLAGS) } };
  const editor = await openEditor(PROJECT, { text: PROJECT['a.csv'], options: { settings } });
  await editor.attack(1, { recipe: 'mine' });
  const { recipes, variants } = editor.panel.at(-1);
  const names = recipes.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['mine', 'hotflip', 'pwws']));
  expect(names.filter((name) => ['unfit', 'morpheus'].includes(name))).toEqual([]);
  expect(variants).toMatchObject([{ validity: expect.any(Number), edits: [{ kind: 'deletion' }] }]);
});
