import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { SENTENCE_LIMITS, WORD_COSINES } from '../../server/attack/parts/calibration';
import {
  contractions,
  expansions,
  nameSwaps,
  numberSwaps,
  placeSwaps,
} from '../../server/attack/parts/checklist';
import { maskedInsertions, maskedMerges, maskedSwaps } from '../../server/attack/parts/maskedEdits';
import {
  maxFluencyDrop,
  maxThoughtDistance,
  minSentenceSimilarity,
  minWordSimilarity,
  mostFluent,
  samePartOfSpeech,
} from '../../server/attack/parts/meaning';
import {
  embeddingSwaps,
  inflectionSwaps,
  sememeSwaps,
  wordNetSwaps,
} from '../../server/attack/parts/wordSwaps';
import { variantOf } from '../../server/text/edits';
import { Random } from '../../server/text/random';
import { compoundsOf } from '../../server/text/words';
import { folderWith } from '../support/files';
import { subject, useModels } from '../support/models';

const { language } = useModels();

/** `[old>new]` marks an edit, and `{word}` the word to ask about. */
function parse(marked, more = {}) {
  const edits = [];
  let [text, at] = ['', 0];
  for (const [, old, replacement, word, plain] of marked.matchAll(/\[(.*?)>(.*?)\]|\{(.*?)\}|([^[{]+)/g)) {
    if (old !== undefined) edits.push({ start: text.length, end: text.length + old.length, replacement });
    if (word) at = text.length;
    text += old ?? word ?? plain;
  }
  const words = compoundsOf(text);
  return {
    setting: { subject: subject(text), words, language, random: new Random(0, text), ...more },
    variant: variantOf(text, edits),
    word: words.find(({ start }) => start === at),
  };
}

async function proposed(proposer, marked, more = {}) {
  const { word, variant, setting } = parse(marked, more);
  return proposer(word, variant, setting);
}
const offered = async (proposer, marked, more = {}) =>
  (await proposed(proposer, marked, more)).map(({ replacement }) => replacement);
const texts = async (proposer, marked) =>
  (await proposed(proposer, marked)).map(
    (edit) => variantOf(parse(marked).setting.subject.text, [edit]).text,
  );
function admits(constraint, marked, more = {}) {
  const { variant, setting } = parse(marked, more);
  return constraint.admits(variant, setting);
}

const FILLER = 'We took the early train into town and then walked over to the old cinema. '.repeat(60);

describe('word swaps', () => {
  test("WordNet's are its one-word lemmas of every sense, uninflected", async () => {
    expect((await offered(wordNetSwaps(), '{Films}')).sort()).toEqual(
      'celluloid cinema film flick movie pic picture shoot take'.split(' '),
    );
    expect(await offered(wordNetSwaps(), '{mice}')).toContain('shiner');
    expect(await offered(wordNetSwaps(), '{god}')).toEqual(expect.arrayContaining(['God', 'deity']));
    expect(await offered(wordNetSwaps(), '{constructor}')).toEqual(['builder']);
  });

  test("neighbours take the word's form and case", async () => {
    const neighbours = await offered(embeddingSwaps(50), '{Actors}');
    expect(neighbours).toHaveLength(50);
    expect(neighbours.slice(0, 8)).toContain('Performers');
    expect(await offered(embeddingSwaps(50), '{zzyzx}')).toEqual([]);
  });

  test('a word that is edited again offers the neighbours of what it has become', async () => {
    const { word, variant, setting } = parse('{film}');
    const nearest = embeddingSwaps(1);
    expect(await nearest(word, variant, setting)).toMatchObject([{ replacement: 'movie' }]);
    expect(await nearest({ ...word, text: 'story' }, variant, setting)).toMatchObject([
      { end: 4, replacement: 'narrative' },
    ]);
  });

  test("a user's vectors give the neighbours, and measure them", async () => {
    const folder = folderWith({ 'own.txt': 'cat 1 0\nlynx 0.9 0.1\ndog 0.5 0.5\ntax -1 0\n' });
    const own = { vectors: path.join(folder, 'own.txt') };
    expect(await offered(embeddingSwaps(2), '{cat}', own)).toEqual(['lynx', 'dog']);
    expect(await admits(minWordSimilarity(0.7), 'a [cat>dog]', own)).toBe(true);
    expect(await admits(minWordSimilarity(0.72), 'a [cat>dog]', own)).toBe(false);
    // The means are (1, 0) and (0, 0).
    expect(await admits(maxThoughtDistance(1.01), 'cat [cat>tax]', own)).toBe(true);
    expect(await admits(maxThoughtDistance(0.99), 'cat [cat>tax]', own)).toBe(false);
    expect(await admits(maxThoughtDistance(0.99), '[>tax ]cat', own)).toBe(false);
    expect(await admits(maxThoughtDistance(0.01), '[cat >]cat', own)).toBe(true);
  });

  test('related words and inflections go by the part of speech', async () => {
    const asVerb = await offered(sememeSwaps(), 'She {plays} a nurse.');
    const asNoun = await offered(sememeSwaps(), 'He wrote two {plays} about it.');
    expect([asVerb.includes('portrays'), asVerb.includes('dramas')]).toEqual([true, false]);
    expect([asNoun.includes('portrays'), asNoun.includes('dramas')]).toEqual([false, true]);
    expect(await offered(inflectionSwaps(), 'She {plays} a nurse.')).toEqual(['play', 'played', 'playing']);
    expect(await offered(inflectionSwaps(), 'He wrote two {plays} about it.')).toEqual(['play']);
  });
});

describe("the masked model's edits", () => {
  const masked = maskedSwaps({ count: 5, isMasked: true });

  test('swaps follow the edits so far, even at the end of a long text', async () => {
    expect(await offered(masked, `${FILLER}The capital of France is {Rome}.`)).toContain('Paris');
    const edited = await offered(masked, `${FILLER}The capital of [France>Spain] is {Rome}.`);
    expect([edited.includes('Madrid'), edited.includes('Paris')]).toEqual([true, false]);
  });

  test('they are whole words, as many and as likely as asked', async () => {
    const many = await offered(maskedSwaps({ count: 50, isMasked: true }), 'it was a {good} film .');
    expect(many.join(' ')).toMatch(/^[a-z]+( [a-z]+){49}$/);
    const likely = await offered(
      maskedSwaps({ count: 50, isMasked: true, minProbability: 0.02 }),
      'it was a {good} film .',
    );
    expect(likely.length).toBeLessThan(15);
    expect(many.slice(0, Math.max(1, likely.length))).toEqual(likely);
  });

  test('a word that is shown draws the guesses to its meaning', async () => {
    const text = 'The {story} felt boring.';
    expect(await offered(maskedSwaps({ count: 5, isMasked: false }), text)).toContain('plot');
    expect(await offered(masked, text)).not.toContain('plot');
  });

  test('insertions go before the word, and merges take a phrase', async () => {
    expect(await texts(maskedInsertions({ count: 9 }), 'The story felt {boring}.')).toContain(
      'The story felt very boring.',
    );
    const merges = maskedMerges({ count: 50, minProbability: 0.005 });
    expect(await texts(merges, '{The} actors played their roles well.')).toContain(
      'They played their roles well.',
    );
    for (const text of [
      '{The} [actors>stars] left.',
      'A {dull}, long film.',
      'The {story} was dull.',
      'So {dull}',
    ])
      expect(await texts(merges, text)).toEqual([]);
  });

  test('the most fluent come first', async () => {
    const some = async (word) =>
      ['purple', 'tea', 'xylophones', 'water'].map((replacement) => ({ ...word, replacement }));
    expect(await offered(mostFluent(2, some), 'She drank a cup of {coffee}.')).toEqual(['tea', 'water']);
  });
});

describe("CheckList's edits", () => {
  test('each of contracting and expanding goes one way', async () => {
    expect(await texts(contractions(), "I {do} not know, we're late.")).toEqual([
      "I don't know, we're late.",
    ]);
    expect(await texts(expansions(), "I do not know, {we're} late.")).toEqual([
      'I do not know, we are late.',
    ]);
    expect(await texts(contractions(), "I do not know, {we're} late.")).toEqual([]);
  });

  test('names and places are replaced whole, and words that only look like them are not', async () => {
    const names = await texts(nameSwaps(3), "I met {Mary's} friend.");
    expect(names).toEqual(Array(3).fill(expect.stringMatching(/^I met (?!Mary')[A-Z][a-z]+'s friend\.$/)));
    const places = await texts(placeSwaps(3), 'We flew to {New} York today.');
    expect(places).toEqual(Array(3).fill(expect.stringMatching(/^We flew to [A-Z][a-z]+ today\.$/)));
    expect(await texts(placeSwaps(3), 'We flew to New {York} today.')).toEqual([]);
    expect(await texts(placeSwaps(3), 'I met {Mary} today.')).toEqual([]);
    expect(await texts(nameSwaps(3), 'Pay the {bill} today.')).toEqual([]);
  });

  test('numbers keep their form, and at most double', async () => {
    expect((await offered(numberSwaps(9), '{3} days')).sort()).toEqual(['1', '2', '4', '5', '6']);
    expect((await offered(numberSwaps(9), '{Three} days')).sort()).toEqual(['Five', 'Four', 'Six', 'Two']);
    expect(await offered(numberSwaps(3), '${3.50}')).toEqual(
      Array(3).fill(expect.stringMatching(/^[0-7]\.\d\d$/)),
    );
    for (const kept of ['4', '0.0', '007', '9'.repeat(100)])
      expect(await offered(numberSwaps(3), `{${kept}}`)).toEqual([]);
  });

  test('the picks do not depend on the order of asking', async () => {
    const picks = async (order) => {
      const { setting, variant } = parse('Mary met John');
      return Promise.all(order.map((index) => nameSwaps(3)(setting.words[index], variant, setting)));
    };
    expect((await picks([2, 0])).reverse()).toEqual(await picks([0, 2]));
  });
});

describe('constraints', () => {
  const words = minWordSimilarity(WORD_COSINES[0.75]);
  const [loose, strict] = [false, true].map((isStrict) => samePartOfSpeech({ isStrict }));
  const windowed = minSentenceSimilarity(SENTENCE_LIMITS.bae);
  const fluent = maxFluencyDrop({ drop: 4 });

  test.each([
    ['words', words, 'Two [Films>Movies] were [dull>boring].', 'Two [Films>Movies] were [dull>wet].'],
    ['words that come and go', words, '[>Oh ]the [very >][film>zzyzx]', 'a [good>good wet] film'],
    ['merged words', words, 'a [very dull>boring] film', 'a [very dull>wet] film'],
    ['classes', loose, 'I saw the [movie>enthral] today', 'I saw the [movie>quickly] today'],
    ['strict classes', strict, 'I saw the [movie>play] today', 'I saw the [movie>enthral] today'],
    ['classes of other edits', strict, '[>Oh ]a [very dull>boring] [old >]film', 'a [dull film>quickly]'],
    ['a short text', windowed, 'We saw the [film>movie] today.', 'We saw the [film>sandwich] today.'],
    ['a window', windowed, `${FILLER}A fine [film>movie].`, `${FILLER}A fine [film>tax refund for farmers].`],
    ['fluency', fluent, 'She drank a cup of [coffee>tea].', 'She drank a cup of [coffee>slowly].'],
    ['fluent insertions', fluent, 'She drank a [>small ]cup of tea.', 'She drank a cup [>although ]of tea.'],
    ['fluent deletions', fluent, 'She drank a [small >]cup of tea.', 'She drank a cup [of >]tea.'],
  ])('%s', async (_, constraint, passing, failing) => {
    expect([await admits(constraint, passing), await admits(constraint, failing)]).toEqual([true, false]);
  });

  test('edits add up, unless each is compared alone', async () => {
    const text = 'The [film>movie] was [dull>boring] and the [actors>performers] seemed [tired>weary].';
    expect(await admits(minSentenceSimilarity({ cosine: 0.88, window: 15, isPerEdit: true }), text)).toBe(
      true,
    );
    expect(await admits(minSentenceSimilarity({ cosine: 0.88, window: 15 }), text)).toBe(false);
  });

  test("a whole text's end counts, however long it is", async () => {
    const whole = minSentenceSimilarity({ cosine: 0.999999 });
    expect(await admits(whole, `${FILLER}It was a fine [film>FILM].`)).toBe(true);
    expect(await admits(whole, `${FILLER}It was a fine [film>sandwich].`)).toBe(false);
  });

  test('one run of the masked model serves every swap of a word', async () => {
    const read = vi.spyOn(await language.maskedModel(), 'read');
    const { setting, word } = parse('She drank a cup of {coffee}.');
    for (const replacement of ['tea', 'water', 'tea'])
      await fluent.admits(variantOf(setting.subject.text, [{ ...word, replacement }]), setting);
    expect(read).toHaveBeenCalledOnce();
    read.mockRestore();
  });

  test('cancelling stops a check', async () => {
    const signal = AbortSignal.abort(new Error('stop'));
    for (const constraint of [windowed, fluent])
      await expect(admits(constraint, 'A fine [film>movie].', { signal })).rejects.toThrow('stop');
  });
});

test.each([`{${'Ab'.repeat(50)}} film`, '😍 {cafe\u0301} 👩‍👩‍👧', `{好}${'😍'.repeat(120)}`, '{I}'])(
  'every part copes with %#',
  async (marked) => {
    const fills = { count: 2, isMasked: false };
    const proposers = [
      ...[wordNetSwaps, sememeSwaps, inflectionSwaps, contractions, expansions].map((make) => make()),
      ...[embeddingSwaps, nameSwaps, placeSwaps, numberSwaps].map((make) => make(2)),
      ...[maskedSwaps, maskedInsertions, maskedMerges].map((make) => mostFluent(1, make(fills))),
    ];
    const { word, variant, setting } = parse(marked);
    const edits = (await Promise.all(proposers.map((propose) => propose(word, variant, setting)))).flat();
    expect(edits.length).toBeGreaterThan(1);
    const lax = [
      minWordSimilarity(-1),
      minSentenceSimilarity({ cosine: -1 }),
      maxThoughtDistance(4),
      maxFluencyDrop({ drop: 999 }),
    ];
    for (const edit of [...edits.slice(-2), { ...word, replacement: '' }]) {
      const edited = variantOf(variant.text, [edit]);
      expect(edited.text.isWellFormed()).toBe(true);
      for (const constraint of lax) expect(await constraint.admits(edited, setting)).toBe(true);
    }
  },
);
