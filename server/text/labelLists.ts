/** The answer, or a row's label, when no label applies. */
export const NONE = 'none';

export function joinLabels(labels: readonly string[]): string {
  return labels.join(', ') || NONE;
}
