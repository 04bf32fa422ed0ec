import type { SyntaxNode } from '@lezer/common';
import { overlaps, type Span, spansOf } from '../../text/spans';
import { asEntity, decode, type Decoded } from './decoded';
import { spanOf } from './syntax';

const TYPE = 'placeholder';

const PLACEHOLDER = new RegExp(
  [
    /[$#]?\{[\w.[\]]{0,64}(?:![rsa])?(?::[^{}\s]{0,32})?\}/, // {}, {0:>5}, ${name}, #{name}
    /\$[A-Za-z_]\w*/,
    // Not after a digit, and with no space flag, so that "100% sure" is prose.
    /%%|(?<!\d)%(?:\(\w+\)|\d+\$)?[-+#]?\d{0,3}(?:\.\d+)?l{0,2}[sdifrgeqvxX]/,
    /\\N\{[\w -]{1,100}\}/, // Python's named characters, which only Unicode's own tables could decode
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** An expression within a string, kept as written. */
export function interpolationOf(node: SyntaxNode, source: string): Span & { meaning: Decoded } {
  return { ...spanOf(node), meaning: asEntity(decode(source, spanOf(node)), TYPE) };
}

/** Marks what a formatting call would fill in. That call may be anywhere, so only the text can tell. */
export function withPlaceholders(value: Decoded): Decoded {
  const found = spansOf(value.text, PLACEHOLDER)
    .filter((span) => !value.entities.some((entity) => overlaps(entity, span)))
    .map((span) => ({ type: TYPE, ...span }));
  return { ...value, entities: [...value.entities, ...found].sort((a, b) => a.start - b.start) };
}
