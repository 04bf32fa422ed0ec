import type { Prediction } from '../../server/models/prediction';
import { percent } from '../../server/numbers';

const BARS_SHOWN = 4;

/** A model's top scores. Its answer is written out too where that is not simply the first of them. */
export function Bars({ prediction, scores }: Prediction) {
  const ranked = Object.entries(scores)
    .sort(([, a], [, b]) => b - a)
    .slice(0, BARS_SHOWN);
  return (
    <>
      {ranked[0]?.[0] !== prediction && (
        <p>
          <strong>{prediction}</strong>
        </p>
      )}
      <ul class="bars" aria-label="Scores">
        {ranked.map(([label, score]) => (
          <li key={label} class={label === prediction ? 'given' : undefined} style={{ '--share': score }}>
            <span title={label}>{label}</span> <span>{percent(score)}</span>
          </li>
        ))}
      </ul>
    </>
  );
}
