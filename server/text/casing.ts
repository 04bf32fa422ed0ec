export function capitalised(text: string): string {
  return text.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
}

/** `replacement` in the case of `model`: UPPER, Capitalised, or as it is. */
export function casedLike(model: string, replacement: string): string {
  if (/\p{Lu}{2}/u.test(model) && !/\p{Ll}/u.test(model)) return replacement.toUpperCase();
  return /^\p{Lu}/u.test(model) ? capitalised(replacement) : replacement;
}
