import { addScaled } from '../../numbers';

export interface Profiled {
  vector: Float32Array;
  terms: readonly string[];
}

/** Running totals over some texts, such as those of one label. Each figure can leave one of them out. */
export class Profile {
  private texts = 0;
  private terms = 0;
  private readonly textsByTerm = new Map<string, number>();
  private readonly total: Float32Array;

  constructor(width: number) {
    this.total = new Float32Array(width);
  }

  /** Adds a text, or with -1 takes it away. */
  count({ vector, terms }: Profiled, change: 1 | -1): void {
    this.texts += change;
    this.terms += change * terms.length;
    addScaled(this.total, vector, change);
    for (const term of terms) {
      const texts = (this.textsByTerm.get(term) ?? 0) + change;
      if (texts > 0) this.textsByTerm.set(term, texts);
      else this.textsByTerm.delete(term);
    }
  }

  without(leftOut: Profiled | undefined) {
    const size = this.texts - (leftOut ? 1 : 0);
    return {
      size,
      terms: this.terms - (leftOut?.terms.length ?? 0),
      textsWith: (term: string) =>
        (this.textsByTerm.get(term) ?? 0) - (leftOut?.terms.includes(term) ? 1 : 0),
      mean: () => {
        const mean = new Float32Array(this.total.length);
        addScaled(mean, this.total, 1 / size);
        if (leftOut) addScaled(mean, leftOut.vector, -1 / size);
        return mean;
      },
    };
  }
}

export type Totals = ReturnType<Profile['without']>;
