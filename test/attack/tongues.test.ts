import { expect, test } from 'vitest';
import { slips } from '../../server/attack/recipes';
import { searchSpace } from '../../server/attack/space';
import { tongueOf } from '../../server/language/tongues';
import { protectedSpansOf } from '../../server/text/protectedSpans';
import { wordsOf } from '../../server/text/words';
import { subject } from '../support/models';

const GERMAN = 'Ich liebe diese schöne Straße, weil sie ganz ruhig ist.';
const SPANISH = 'La canción del niño es muy buena, pero la puerta está cerrada.';
const CHINESE = '这个产品的质量非常好，我很喜欢。';
const THAI = 'อาหารร้านนี้อร่อยมาก';

function typosOf(text, word) {
  const space = searchSpace(subject(text), slips, {
    read: { start: 0, end: text.length },
    maxEdits: 1,
    seed: 0,
  });
  return space.editsOf(space.words.find((each) => each.text === word)).map(({ replacement }) => replacement);
}

test.each([
  [GERMAN, 'german', ['schöne', 'Straße']],
  [SPANISH, 'spanish', ['canción', 'niño']],
  [CHINESE, 'chinese', ['产品', '质量', '非常']],
  [THAI, 'thai', ['อาหาร', 'ร้าน', 'อร่อย', 'มาก']],
  ['この映画はとても面白い', 'other', ['映画']],
])('%s is %s, with its words apart', (text, tongue, words) => {
  expect(tongueOf(text)).toBe(tongue);
  expect(wordsOf(text).map((word) => word.text)).toEqual(expect.arrayContaining(words));
});

test.each([
  [GERMAN, 'schöne', ['schoene', 'schäne', 'schnöe'], ['schone']],
  [GERMAN, 'liebe', ['liiebe'], ['leibe']],
  [GERMAN, 'diese', ['dieese'], ['dies']],
  [SPANISH, 'canción', ['cancion', 'cancción'], []],
  [SPANISH, 'niño', ['nipo', 'niiño'], ['nino']],
  [SPANISH, 'puerta', ['puertta'], ['puerca', 'puesta']],
  [CHINESE, '质量', ['至量', '质良'], ['量质', '质']],
  [THAI, 'อร่อย', ['อร่อบ', 'อร่่อย'], ['อ่อย']],
])('in %s, %s has the slips of its own keyboard, and none that is a word', (text, word, some, none) => {
  const typos = typosOf(text, word);
  expect(typos).toEqual(expect.arrayContaining(some));
  expect(typos.filter((typo) => none.includes(typo))).toEqual([]);
});

test('a protected word is found where there are no spaces', () => {
  expect(protectedSpansOf(CHINESE, ['质量'])).toEqual([{ start: 5, end: 7 }]);
  expect(protectedSpansOf(THAI, ['ร้าน'])).toEqual([{ start: 5, end: 9 }]);
  expect(protectedSpansOf('a cart', ['art'])).toEqual([]);
});
