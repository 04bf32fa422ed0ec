import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { malformed, type MalformedOptions } from '../../server/analyses/flags/malformed';
import { plainWordsOf, Usage } from '../../server/analyses/flags/usage';
import { awkwardText, SEEDED } from '../support/properties';

function usageOf(texts: string[]): Usage {
  const usage = new Usage();
  for (const text of texts) usage.add(text);
  return usage;
}

/** The flag, with the text of its span. */
function found(text: string, options?: MalformedOptions) {
  const flag = malformed(text, options);
  return { ...flag, place: flag.span && text.slice(flag.span.start, flag.span.end) };
}

const numbered = (text: string) => Array.from({ length: 8 }, (_, index) => `${text} ${index}`);
const ENGLISH = 'I would like to know when the new card will arrive';
const GERMAN = 'Ich möchte wissen, wann die neue Karte bei mir ankommt';
const CHINESE = '我想知道新卡什么时候到';

test.each([
  ['how do i chnage my pin', 'chnage', 'change', '"chnage" looks like a misspelling of "change".'],
  ['Chnage my pin', 'Chnage', 'Change', 'misspelling'],
  ['the food was dissapointing', 'dissapointing', 'disappointing', 'misspelling'],
  ['what a t3rrible film', 't3rrible', 'terrible', 'digits or signs'],
  ['what a terr*ble film', 'terr*ble', 'terrible', 'masked'],
  ['what a t e r r i b l e film', 't e r r i b l e', 'terrible', 'letter by letter'],
  ['what a terr-ible film', 'terr-ible', 'terrible', 'cut in two'],
  ['what a t\u0435rrible film', 't\u0435rrible', 'terrible', 'U+0435'],
  ['send me a \u0441\u043e\u0440\u0443 of it', '\u0441\u043e\u0440\u0443', 'copy', 'U+0441'],
  ['get it ｆｒｅｅ today', 'ｆｒｅｅ', 'free', 'U+FF46'],
  ['what a terr\u200bible film', 'terr\u200bible', 'terrible', 'U+200B'],
  ['what a \u2060 film', '\u2060', '', 'U+2060'],
  ['itâ€™s a fine film', 'â€™', '’', 'wrong encoding'],
  ['it\x92s a fine film', '\x92', '’', 'U+0092'],
  ['a fine caf\ufffd', '\ufffd', undefined, 'U+FFFD'],
  ['my card is sdfkjhsdf', 'sdfkjhsdf', undefined, 'gibberish'],
])('%j is flagged, with the place and its mend', (text, place, replacement, reason) => {
  const flag = found(text);
  expect(flag).toMatchObject({ flagged: true, place });
  expect(flag.replacement).toBe(replacement);
  expect(flag.reason).toContain(reason);
});

test.each([
  '',
  'how do i change my pin',
  'Send it to Siobhan Okonkwo and Dwyane at Lokomotiv',
  "it is n't -lrb- quite -rrb- what we 're gon na need",
  'a naïve café résumé, with 5 μg of TNF-α',
  'my iPhone 5s, a PS4 and the 401k on the 1st at 5pm',
  'sooo goood hahahah',
  'a well-being check in the U.S.A., every day',
  'see https://exmaple.com/chnage or ask @chnage about #chnage and {{chnage}} with `chnage`',
  'call get_usr_name() in utlis.py with --dry-rn',
  'love it ❤️‍🔥 👨‍👩‍👧 🧑🏽‍💻 1️⃣ 🏴󠁧󠁢󠁳󠁣󠁴󠁿 🤷‍♀️',
  '\ufeffa fine film',
  'می\u200cخواهم بروم',
  'อาหาร\u200bอร่อย\u200bมาก',
  'Он сказал, что сор уже убрали',
  '„Viel Spaß“, sagte er und ging nach Hause',
  GERMAN,
  CHINESE,
])('%j is sound', (text) => {
  expect(malformed(text)).toEqual({ score: expect.any(Number) as number, flagged: false });
});

test('more slips score higher, and the reason counts them', () => {
  const texts = [
    'change the address on my account',
    'chnage the address on my account',
    'chnage the addrses on my accuont',
  ];
  const [none = 0, one = 0, three = 0] = texts.map((text) => malformed(text).score ?? 0);
  expect(none).toBeLessThan(one);
  expect(one).toBeLessThan(three);
  expect(three).toBeLessThan(1);
  expect(malformed(texts[2] ?? '').reason).toMatch(/ 2 more words look misspelt\.$/);
});

test('length hides a doubtful word, but not an invisible character', () => {
  const padding = `${ENGLISH}. `.repeat(100);
  expect(malformed('it is mucht better').flagged).toBe(true);
  expect(malformed(`${padding}it is mucht better`).flagged).toBe(false);
  expect(found(`${padding}it is mu\u00adch better`).replacement).toBe('much');
});

test('jargon, protected words and marked names are not misspellings', () => {
  const text = 'restart the servr now';
  expect(malformed(text).flagged).toBe(true);
  expect(malformed(text, { usage: usageOf(['servr is down', 'ping servr']) }).flagged).toBe(false);
  expect(malformed(text, { protectedWords: ['Servr'] }).flagged).toBe(false);
  expect(malformed(text, { entities: [{ start: 12, end: 17 }] }).flagged).toBe(false);
  expect(malformed('open the p0rtal', { usage: usageOf(numbered('p0rtal')) }).flagged).toBe(false);
});

test('misspelt jargon is mended from the reference', () => {
  const usage = usageOf(numbered('the zorblatt is on the table'));
  expect(malformed('where is the zorbaltt', { usage }).replacement).toBe('zorblatt');
});

test('a row does not vouch for itself', () => {
  const text = 'how do i chnage my pin';
  const rows = numbered(ENGLISH);
  const flag = malformed(text, { usage: usageOf([...rows, text]), isInUsage: true });
  expect(flag.flagged).toBe(true);
  expect(flag).toEqual(malformed(text, { usage: usageOf(rows) }));
});

test.each([
  [GERMAN, ENGLISH, 'in German, and the reference is mostly in English'],
  [ENGLISH, GERMAN, 'in English, and the reference is mostly in German'],
  [ENGLISH, CHINESE, 'in English, and the reference is mostly in Chinese'],
])('%j is in the wrong language among rows like %j', (text, row, reason) => {
  const usage = usageOf(numbered(row));
  expect(found(text, { usage })).toMatchObject({
    place: text,
    reason: expect.stringContaining(reason) as string,
  });
  expect(malformed(row, { usage }).flagged).toBe(false);
  for (const other of numbered(text)) usage.add(other);
  expect(malformed(text, { usage }).flagged).toBe(false);
});

test('usage counts rows, and removing one undoes adding it', () => {
  const usage = usageOf(["The card, the CARD's pin", 'a card']);
  expect([usage.rows, usage.rowsWith('card'), usage.rowsWith('the')]).toEqual([2, 2, 1]);
  expect(plainWordsOf("Orla's café")).toEqual(['orla', 's', 'café']);
  usage.add(GERMAN);
  usage.remove(GERMAN);
  expect(usage).toEqual(usageOf(["The card, the CARD's pin", 'a card']));
});

test.each(['a**b ', 'a.', 'p\u0430y ', '\u200b'])(
  '100,000 characters of %j get a short reason or none',
  (piece) => {
    const { score, reason = '' } = malformed(piece.repeat(100_000 / piece.length));
    expect(score).toBeLessThan(1);
    expect(reason.length).toBeLessThan(200);
  },
);

test('any text gets a score, and a flag has a reason and a place in it', async () => {
  const oddity = fc.constantFrom('\u200b', '\u0430', 'Ã©', 'chnage', 'b4d', '\ud83d', 'İ', '𝐦');
  const texts = fc.array(fc.oneof(awkwardText, oddity), { maxLength: 4 }).map((pieces) => pieces.join(''));
  const usage = usageOf(numbered(ENGLISH));
  await fc.assert(
    fc.property(texts, (text) => {
      const { score, flagged, reason, place, replacement } = found(text, { usage });
      expect(score).toBeGreaterThan(0);
      expect(score).toBeLessThan(1);
      expect([Boolean(reason), Boolean(place)]).toEqual([flagged, flagged]);
      if (flagged) expect(replacement).not.toBe(place);
    }),
    SEEDED,
  );
});
