// How alike two texts are, from 0 to 100. BLEU and chrF are sacreBLEU's sentence scores, with its defaults.
import { distance } from 'fastest-levenshtein';
import { mean } from '../../numbers';

const BLEU_ORDER = 4;
const CHRF_ORDER = 6;
/** Recall counts for this many times as much as precision. */
const CHRF_BETA = 2;
const ESCAPES: Record<string, string> = { '&quot;': '"', '&amp;': '&', '&lt;': '<', '&gt;': '>' };

export function bleu(text: string, reference: string): number {
  const [own, wanted] = [tokensOf(text), tokensOf(reference)];
  const orders = overlapsOf(own, wanted, BLEU_ORDER).filter(({ given }) => given > 0);
  if (orders.every(({ shared }) => shared === 0)) return 0;
  // Each order without a match counts as half of the last such.
  let standIn = 1;
  const logPrecision = mean(orders.map(({ shared, given }) => Math.log((shared || (standIn /= 2)) / given)));
  return 100 * Math.exp(logPrecision + Math.min(0, 1 - wanted.length / own.length));
}

export function chrF(text: string, reference: string): number {
  const charactersOf = (each: string) => Array.from(each.replace(/\s/g, ''));
  const orders = overlapsOf(charactersOf(text), charactersOf(reference), CHRF_ORDER).filter(
    ({ given, wanted }) => given > 0 && wanted > 0,
  );
  const precision = mean(orders.map(({ shared, given }) => shared / given));
  const recall = mean(orders.map(({ shared, wanted }) => shared / wanted));
  const weight = CHRF_BETA ** 2;
  return (100 * (1 + weight) * precision * recall) / (weight * precision + recall) || 0;
}

/** Levenshtein's distance, as a percentage of the longer text. */
export function editDistance(text: string, reference: string): number {
  return (100 * distance(text, reference)) / Math.max(1, text.length, reference.length);
}

/** How many of `items` can each be paired with one of `others`. */
export function sharedCount(items: readonly string[], others: readonly string[]): number {
  const left = new Map<string, number>();
  for (const other of others) left.set(other, (left.get(other) ?? 0) + 1);
  return items.filter((item) => {
    const count = left.get(item) ?? 0;
    left.set(item, count - 1);
    return count > 0;
  }).length;
}

/** The n-grams of each length up to `longest`. */
function overlapsOf(own: string[], reference: string[], longest: number) {
  return Array.from({ length: longest }, (_, extra) => {
    const gramsOf = (units: string[]) =>
      units.slice(extra).map((_, start) => units.slice(start, start + extra + 1).join(' '));
    const [given, wanted] = [gramsOf(own), gramsOf(reference)];
    return { shared: sharedCount(given, wanted), given: given.length, wanted: wanted.length };
  });
}

/** As mteval-v13a splits a line. */
function tokensOf(text: string): string[] {
  return (
    ` ${text.trimEnd()} `
      .replace(/<skipped>|-\n/g, '')
      .replace(/&(?:quot|amp|lt|gt);/g, (escape) => ESCAPES[escape] ?? escape)
      .replace(/[{-~[-`!-&(-+:-@/]/g, ' $& ')
      .replace(/(\D)([.,])/g, '$1 $2 ')
      .replace(/([.,])(\D)/g, ' $1 $2')
      .replace(/(\d)-/g, '$1 - ')
      .match(/\S+/g) ?? []
  );
}
