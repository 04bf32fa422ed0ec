import type { Span } from '../../text/spans';

/** What one check makes of a text. */
export interface Flag {
  /** From 0 to 1, and higher is worse. Null where it could not be worked out: `reason` then says why. */
  score: number | null;
  flagged: boolean;
  /** One or two sentences. Present when it is flagged or has no score. */
  reason?: string;
  /** The part of the text that is most to blame. Present when it is flagged. */
  span?: Span;
  /** What probably belongs in `span`. */
  replacement?: string;
  /** Other places with the same kind of fault and a likely mend. */
  others?: (Span & { replacement: string })[];
}

export function unscored(reason: string): Flag {
  return { score: null, flagged: false, reason };
}
