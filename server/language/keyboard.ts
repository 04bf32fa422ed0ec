/** The letter rows of a QWERTY keyboard, and how far each is set in, in key widths. */
const ROWS = [
  { letters: 'qwertyuiop', inset: 0 },
  { letters: 'asdfghjkl', inset: 0.25 },
  { letters: 'zxcvbnm', inset: 0.75 },
];

const KEYS = ROWS.flatMap(({ letters, inset }, row) =>
  Array.from(letters, (letter, column) => ({ letter, row, x: inset + column })),
);

/** The letters around `letter`, in its case. A `reach` of one key width takes just the keys that touch it. */
export function neighbouringKeys(letter: string, reach = 1): string[] {
  const key = KEYS.find((candidate) => candidate.letter === letter.toLowerCase());
  if (!key) return [];
  return KEYS.filter(
    (other) => other !== key && Math.abs(other.row - key.row) <= 1 && Math.abs(other.x - key.x) <= reach,
  ).map((other) => (letter === key.letter ? other.letter : other.letter.toUpperCase()));
}
