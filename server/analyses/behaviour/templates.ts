import indefinite from 'indefinite';
import { badInput, defined } from '../../errors';
import { capitalised } from '../../text/casing';
import type { Random } from '../../text/random';

/** A doubled brace, a slot, or a brace that is neither. */
const SYNTAX = /\{\{|\}\}|\{([^{}]*)\}|[{}]/g;
const SLOT = /^\s*(?:(an?):\s*)?(\p{L}[\p{L}_-]*\d*)\s*$/iu;

/** Each list's values, without repeats. */
export type Lists = ReadonlyMap<string, readonly string[]>;
/** A value for each slot. */
export type Filling = ReadonlyMap<string, string>;

/** `name` and `name2` are two slots of the list `name`. */
export function listOf(slot: string): string {
  return slot.replace(/\d+$/, '');
}

/** Each once. A template that cannot be read is refused. */
export function slotsIn(...templates: string[]): string[] {
  const slots = new Set<string>();
  for (const template of templates) {
    render(template, (slot) => {
      slots.add(slot);
      return slot;
    });
  }
  return [...slots];
}

export function fill(template: string, filling: Filling): string {
  return render(template, (slot) => defined(filling.get(slot)));
}

function render(template: string, valueOf: (slot: string) => string): string {
  return template.replace(SYNTAX, (whole, inside?: string) => {
    if (whole === '{{' || whole === '}}') return whole.charAt(0);
    const [, article, written] = SLOT.exec(inside ?? '') ?? [];
    if (written === undefined)
      throw badInput(`"${whole}" is not a slot. Write {list}, or double a brace that is part of the text.`);
    const slot = written.replace(/^\p{Lu}/u, (letter) => letter.toLowerCase());
    const value = slot === written ? valueOf(slot) : capitalised(valueOf(slot));
    if (!article) return value;
    const phrase = `${indefinite(value, { articleOnly: true })} ${value}`;
    return article.startsWith('A') ? capitalised(phrase) : phrase;
  });
}

/**
 * Up to `most` different ways to fill `slots`, in random order, each with `fixed` in it. Slots of one list get
 * different values. The work grows with `most`, and not with the number of ways.
 */
export function* fillingsOf(
  slots: readonly string[],
  lists: Lists,
  { most, random, fixed = new Map() }: { most: number; random: Random; fixed?: Filling },
): Generator<Filling> {
  const open = slots.filter((slot) => !fixed.has(slot));
  const valuesOf = (slot: string) => defined(lists.get(listOf(slot)));
  const siblingsOf = (slot: string, others: Iterable<string>) =>
    [...others].filter((other) => listOf(other) === listOf(slot));
  // A filling is a number with one digit for each slot: which of the values that are still free it takes.
  const bases = open.map((slot, place) =>
    Math.max(0, valuesOf(slot).length - siblingsOf(slot, [...fixed.keys(), ...open.slice(0, place)]).length),
  );
  const fillingOf = (digits: number[]) => {
    const filling = new Map(fixed);
    open.forEach((slot, place) => {
      const taken = siblingsOf(slot, filling.keys()).map((other) => filling.get(other));
      const free = taken.length > 0 ? valuesOf(slot).filter((each) => !taken.includes(each)) : valuesOf(slot);
      filling.set(slot, defined(free[defined(digits[place])]));
    });
    return filling;
  };

  if (bases.includes(0)) return;
  if (bases.reduce((product, base) => product * base, 1) <= 2 * most) {
    const all = bases.reduce<number[][]>(
      (starts, base) =>
        starts.flatMap((start) => Array.from({ length: base }, (_, digit) => [...start, digit])),
      [[]],
    );
    for (const digits of random.shuffled(all).slice(0, most)) yield fillingOf(digits);
    return;
  }
  // At least every other draw is new.
  for (const drawn = new Set<string>(); drawn.size < most;) {
    const digits = bases.map((base) => Math.floor(random.fraction() * base));
    if (drawn.has(digits.join())) continue;
    drawn.add(digits.join());
    yield fillingOf(digits);
  }
}
