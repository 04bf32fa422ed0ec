import type { Tongue } from './tongues';

/** How far each row of keys is set in, in key widths, from the digits down. */
const INSETS = [-1.5, 0, 0.25, 0.75];

/** A space stands for a key that is no letter, or in Thai no consonant. */
function layout(...rows: string[]) {
  return rows.flatMap((letters, row) =>
    Array.from(letters, (letter, column) => ({ letter, row, x: (INSETS[row] ?? 0) + column })).filter(
      ({ letter }) => letter !== ' ',
    ),
  );
}

const QWERTY = layout('', 'qwertyuiop', 'asdfghjkl', 'zxcvbnm');
const LAYOUTS: Partial<Record<Tongue, typeof QWERTY>> = {
  german: layout('', 'qwertzuiopü', 'asdfghjklöä', 'yxcvbnm'),
  spanish: layout('', 'qwertyuiop', 'asdfghjklñ', 'zxcvbnm'),
  // Kedmanee.
  thai: layout('    ภถ  คตจขช', '   พ   รนยบล', 'ฟหกด     สวง', 'ผป อ  ทม ฝ'),
};

/** The letters around `letter`, in its case. A `reach` of one key width takes just the keys that touch it. */
export function neighbouringKeys(letter: string, tongue: Tongue = 'english', reach = 1): string[] {
  const keys = LAYOUTS[tongue] ?? QWERTY;
  const key = keys.find((candidate) => candidate.letter === letter.toLowerCase());
  if (!key) return keys === QWERTY ? [] : neighbouringKeys(letter, 'english', reach);
  return keys
    .filter(
      (other) => other !== key && Math.abs(other.row - key.row) <= 1 && Math.abs(other.x - key.x) <= reach,
    )
    .map((other) => (letter === key.letter ? other.letter : other.letter.toUpperCase()));
}
