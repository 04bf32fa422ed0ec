import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { textAt } from '../../server/documents/code/textAt';
import { FlipwordError } from '../../server/errors';
import { awkwardText, SEEDED } from '../support/properties';

const NOTHING = 'There is nothing to attack here';

/** `¦` marks the cursor, or `‹` and `›` the selection. */
function exampleIn(languageId: string, written: string) {
  const marked = written.replace('¦', '‹›');
  const source = marked.replace(/[‹›]/g, '');
  const example = textAt(source, languageId, { start: marked.indexOf('‹'), end: marked.indexOf('›') - 1 });
  return {
    ...example,
    written: source.slice(example.span.start, example.span.end),
    fixed: (example.entities ?? []).map(({ start, end }) => example.text.slice(start, end)),
  };
}

/** Each case holds with either line ending. */
function reads(languageId: string, cases: [marked: string, text: string, fixed?: string[]][]) {
  test.each(cases)(`${languageId}: %j`, (marked, text, fixed = []) => {
    for (const ending of ['\n', '\r\n'])
      expect(exampleIn(languageId, marked.replaceAll('\n', ending))).toMatchObject({
        text,
        fixed,
        label: null,
      });
  });
}

describe('a cursor in a string gives its value', () => {
  reads('python', [
    ['f("a go¦od film", "no")', 'a good film'],
    ['x = ¦"edge"', 'edge'],
    ['x = "edge"¦\ny = "no"', 'edge'],
    ["x = \"😍\"; y = 'it\\'s¦ \\x41\\101\\u00e9\\U0001F60D\\n\\d'", "it's AAé😍\n\\d"],
    ['x = R"a\\n¦b"', 'a\\nb'],
    ['x = b"a\\u00e9¦\\x41"', 'a\\u00e9A'],
    ['x = """one "1"\nt¦wo \\\nthree"""', 'one "1"\ntwo three'],
    ['x = ("one "  # it\'s\n  f"t¦wo {n + 1} "\n  r\'\\3\')', 'one two {n + 1} \\3', ['{n + 1}']],
    ['"one"\n"t¦wo"', 'two'],
    ['f"¦{name} is {{so}} {d["k"]!r:>{w}}"', '{name} is {so} {d["k"]!r:>{w}}', ['{d["k"]!r:>{w}}']],
    ['f"It is {"go¦od" if x else "bad"}"', 'good'],
    ['"¦{} of {0:>5}".format(a)', '{} of {0:>5}', ['{}', '{0:>5}']],
    ['"¦%s is 100% sure, %(n).2f" % x', '%s is 100% sure, %(n).2f', ['%s', '%(n).2f']],
    ['"a¦ \\N{EM DASH}"', 'a \\N{EM DASH}', ['\\N{EM DASH}']],
    ['# it\'s like "a go¦od film"', 'a good film'],
  ]);
  reads('typescript', [
    ["const x: T = <T>f(/\"/, 'a¦\\a\\u{1F60D}\\ud83d\\ude0d\\'')", "aa😍😍'"],
    ['x = `${a} is¦\n${b ? "c" : d}\\``', '${a} is\n${b ? "c" : d}`', ['${b ? "c" : d}']],
    ['x = String.raw`a¦\\n`', 'a\\n'],
    ['x = "a¦\\u{110000}"', 'a\\u{110000}'],
  ]);
  reads('typescriptreact', [['<p title="a¦\\n &amp; b">it\'s</p>', 'a\\n & b']]);
  reads('go', [
    ['f(\'"\', "a \\"go¦od\\" %v") // it\'s', 'a "good" %v', ['%v']],
    ['x := `a¦\\n`', 'a\\n'],
  ]);
  reads('rust', [
    ["fn f<'a>(x: &'a str) { g(\"it's¦ \\u{e9}\") }", "it's é"],
    ['let x = r#"a "go¦od"\\n"#;', 'a "good"\\n'],
  ]);
  reads('java', [['/* don\'t */ f("go¦od"); // won\'t', 'good']]);
  reads('r', [["x <- c('no', 'go¦od')", 'good']]);
  reads('shellscript', [
    ['echo "\\"hi\\"¦ $USER\\n"', '"hi" $USER\\n', ['$USER']],
    ["echo 'a¦\\\\b'", 'a\\\\b'],
  ]);
  reads('plaintext', [['A 5" disk said "C:\\new¦"', 'C:\\new']]);
});

describe('notebook lines and unfinished code', () => {
  reads('python', [
    ['%matplotlib inline\n!echo it\'s (\nf("go¦od")', 'good'],
    ['%time f("go¦od")', 'good'],
    ['!flipword attack "go¦od" "no"', 'good'],
    ['x = """one\n!t¦wo\n%three"""', 'one\n!two\n%three'],
    ['def f(:\n  g("go¦od"', 'good'],
    ['x = "a good¦\ny = "no"', 'a good'],
    ["x = f'a good¦ {\ny = 1", 'a good {'],
    ['x = """a good¦\ny = 1', 'a good'],
    ['x = "open\ny = "go¦od"', 'good'],
    ['x = "a \\"good¦\\"\ny = 1', 'a "good"'],
  ]);
  reads('javascript', [
    ["f('a good¦\ng('no')", 'a good'],
    ['x = `a good¦\ny = 1', 'a good'],
    ['if ( { f("go¦od"', 'good'],
  ]);
});

describe('Markdown', () => {
  reads('markdown', [
    ['No.\n\nA *go¦od* [**film**](http://a.b "t"),\nby ~~me~~ [you][1].\n\nNo.', 'A good film, by me you.'],
    ['> One¦  \n> two\\\n> three', 'One two three'],
    ['¦a \\* [sic] &amp; &#x1F60D; ![x](y) <b>b</b><br><http://a.b>', 'a * [sic] & 😍 b http://a.b'],
    ['- no\n¦- [x] one\n  two\n  - no', 'one two'],
    ['#¦# A *title* ##', 'A title'],
    ['A ti¦tle\n===', 'A title'],
    ['| a | b |\n|-|-|\n| no | go\\|od      ¦ |', 'go|od'],
    ['| a | b |\n|-|-|\n| good     ¦ | no |', 'good'],
    ['Try `a *go¦od* film` now', 'a *good* film'],
    ['Tr¦y\n  `f(x)` now', 'Try f(x) now', ['f(x)']],
    ['Try "no" or "a *go¦od*\nfilm".', 'a good film'],
    ['Try “go¦od”.', 'good'],
    ['"No" o¦r "no"', '"No" or "no"'],
    ['```py\nf("a\\t" "go¦od")\n```', 'a\tgood'],
    ['> ```{python}\n> x = """one\n> t¦wo"""\n> ```', 'one\ntwo'],
    ['- a\n  ```ts\n  f(`one\n  t¦wo`)', 'one\ntwo'],
    ['```\nf("go¦od")\n```', 'good'],
  ]);
});

describe('a selection', () => {
  reads('python', [
    ['f(‹r"a good film"›)', 'a good film'],
    ['f("a ‹good\\tfilm› no")', 'good\tfilm'],
    ['f("a ‹good "\n  "film› no")', 'good film'],
    ['f"{a + b} ‹is {c + d› + e}"', 'is {c + d', ['{c + d']],
    ['‹f("a\\t", "b")›', 'f("a\\t", "b")'],
    ['# ‹a good film›', 'a good film'],
  ]);
  reads('markdown', [
    ['No ‹a *good* film› no', 'a *good* film'],
    ['No ‹"a good film"› no', 'a good film'],
    ['```js\nf(‹"a\\tb"›)\n```', 'a\tb'],
  ]);
});

test('the span is where the value is written', () => {
  expect(exampleIn('python', '# 😍\r\nx = f"a\\t¦b"').written).toBe('a\\tb');
  expect(exampleIn('markdown', 'No\r\n\r\n> ```py\r\n> "a ‹b\\tc› d"\r\n> ```').written).toBe('b\\tc');
});

test.each([
  ['python', '¦'],
  ['python', 'f("a", x¦x, "b")'],
  ['python', 'x = "¦"'],
  ['python', 'x = ‹ ›1'],
  ['python', "!echo it's a¦ film"],
  ['javascript', 'x = /"a¦"/'],
  ['java', "// it's a go¦od film, isn't it"],
  ['r', "# the kids' go¦od toys' box"],
  ['markdown', 'One\n¦\nTwo'],
  ['markdown', '| a | b |\n|-|-|\n| no | ¦ |'],
  ['markdown', '```p¦y\n"no"\n```'],
  ['markdown', '```py\nx¦ = 1\n```'],
])('nothing to attack in %s: %j', (languageId, marked) => {
  expect(() => exampleIn(languageId, marked)).toThrow(NOTHING);
});

describe('a large source', () => {
  test.each([
    ['python', 'def f(x):\n  """One\n  two\n  three."""\n  return x\n', 'x = """a\ngo¦od"""\n'],
    ['typescript', 'const a = `one\ntwo\nthree`;\n', 'x = `a\ngo¦od`;\n'],
    ['markdown', '## A\n\n```py\n# b\n\nc = 1\n```\n\n', '```py\n"a\\ngo¦od"\n```\n'],
  ])('is read from a sound place in %s', (languageId, filler, marked) => {
    const half = filler.repeat(500_000 / filler.length);
    // The padding moves the cut through the filler.
    for (let padding = 0; padding < filler.length; padding += 3)
      expect(exampleIn(languageId, half + '\n'.repeat(padding) + marked + half).text).toBe('a\ngood');
  });

  test('is refused where a text is out of reach, unless a part is selected', () => {
    const endless = 'word '.repeat(200_000);
    expect(() => exampleIn('javascript', `${endless}"go¦od"`)).toThrow(/nothing to attack.*25,000/);
    expect(() => exampleIn('markdown', `¦${endless}`)).toThrow(/nothing to attack.*25,000/);
    expect(exampleIn('markdown', `${endless}‹good›`).text).toBe('good');
  });
});

test('a cursor and a selection work in endless nesting', () => {
  const marks = '*'.repeat(24_000);
  expect(exampleIn('markdown', `${marks}go¦od${marks}`).text).toContain('good');
  expect(exampleIn('markdown', `${marks}‹good›${marks}`).text).toBe('good');
});

test('any text comes back from its literal, wherever the cursor is in it', async () => {
  const languages = fc.constantFrom('python', 'typescript', 'java');
  const texts = awkwardText.filter((text) => text.trim() !== '');
  await fc.assert(
    fc.property(texts, languages, fc.nat(), (text, languageId, place) => {
      const literal = JSON.stringify(text);
      const cursor = 2 + (place % (literal.length + 1));
      expect(textAt(`f(${literal})`, languageId, { start: cursor, end: cursor }).text).toBe(text);
    }),
    SEEDED,
  );
});

test('any source gives a text within it, or a clear refusal', async () => {
  const syntax = fc.constantFrom(...'f" """ ` ```py\n ${ { } [ ]( ) * > | |-|\n # ! <a> &#0;'.split(' '));
  const sources = fc.array(fc.oneof(syntax, awkwardText), { maxLength: 12 }).map((parts) => parts.join(''));
  const languages = fc.constantFrom('python', 'typescriptreact', 'markdown', 'go');
  await fc.assert(
    fc.property(sources, languages, fc.nat(), fc.nat(3), (source, languageId, place, length) => {
      const start = place % (source.length + 1);
      try {
        const {
          span,
          text,
          entities = [],
        } = textAt(source, languageId, { start, end: Math.min(source.length, start + length) });
        expect(source.slice(span.start, span.end).length).toBeGreaterThanOrEqual(text.length);
        for (const entity of entities) expect(entity.end).toBeLessThanOrEqual(text.length);
      } catch (error) {
        if (!(error instanceof FlipwordError)) throw error;
        expect(error.message).toContain(NOTHING);
      }
    }),
    SEEDED,
  );
});
