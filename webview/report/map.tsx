import type { Audit, AuditContents } from '../../server/workspace/reportContents';
import { plural } from '../../server/numbers';
import { Choice } from '../controls';
import { Note } from '../text';
import { colourOf, MapChart } from './mapChart';
import { type Acting, Part, revealing, RowButton } from './part';
import { useIsSaved } from './saved';
import { useTheme } from './theme';
import { countOf } from './wording';

/** More colours than these cannot be told apart, so a list takes the legend's place. */
const MOST_IN_LEGEND = 12;

interface MapProps extends Acting {
  audit: Audit;
  label?: string;
}

export function MapSection(props: MapProps) {
  return (
    <section class="card" aria-label="Map" tabIndex={-1}>
      <h2>Map</h2>
      <Part part="map" state={props.audit.map} act={props.act}>
        {(map) => <MapView {...props} map={map} />}
      </Part>
    </section>
  );
}

function MapView({ map, audit, label, act }: MapProps & { map: AuditContents['map'] }) {
  const { points, labels, hasNegatives, texts } = map;
  const isSaved = useIsSaved();
  const chosen = label !== undefined && labels.includes(label) ? labels.indexOf(label) : undefined;
  const flagged = points.filter(({ flags }) => flags).length;
  const what =
    points.length < texts
      ? `A sample of ${countOf(points.length, texts, 'text')}, flagged ones first`
      : plural(texts, 'different text');
  return (
    <>
      <Note>
        {what}. Similar ones lie close together, and ▲ marks a flag.{' '}
        {isSaved ? 'Point at one for its text.' : 'Click a point to go to its row.'}
      </Note>
      {labels.length > 0 && (
        <Legend map={map} chosen={chosen} onChoose={(label) => act({ type: 'label', label })} />
      )}
      <div class="beside">
        <MapChart
          {...map}
          stamp={audit.map?.stamp}
          chosen={chosen}
          description={`Scatter plot of ${plural(points.length, 'text')} with ${plural(labels.length, 'label')}, ${flagged} of them flagged. The table of rows lists the flagged ones.`}
          onPick={isSaved ? undefined : (point) => act(revealing(point))}
        />
        {hasNegatives && chosen !== undefined && (
          <section aria-label="Hard negatives" tabIndex={-1}>
            <h3>
              Hard negatives for <bdi>{label}</bdi>
            </h3>
            <Part part="negatives" state={audit.negatives} act={act}>
              {(negatives) => <Negatives negatives={negatives} act={act} />}
            </Part>
          </section>
        )}
      </div>
      {hasNegatives && chosen === undefined && (
        <Note>
          Choose a label to pick it out and list its hard negatives: the nearest rows of other labels.
        </Note>
      )}
    </>
  );
}

interface LegendProps {
  map: AuditContents['map'];
  chosen?: number;
  onChoose: (label?: string) => void;
}

function Legend({ map, chosen, onChoose }: LegendProps) {
  const theme = useTheme();
  const { labels } = map;
  if (labels.length > MOST_IN_LEGEND)
    return (
      <div class="legend row">
        <Choice
          label="Label"
          value={labels[chosen ?? -1] ?? ''}
          options={[
            { value: '', label: `All ${plural(labels.length, 'label')}` },
            ...labels.map((value) => ({ value })),
          ]}
          onChange={(label) => onChoose(label || undefined)}
        />
      </div>
    );
  return (
    <div class="legend row" role="group" aria-label="Labels">
      {labels.map((label, place) => (
        <button
          key={label}
          type="button"
          class="cause"
          aria-pressed={place === chosen}
          onClick={() => onChoose(place === chosen ? undefined : label)}
        >
          <span class="swatch" style={{ background: colourOf(place, map, theme) }} />
          <bdi>{label}</bdi>
        </button>
      ))}
    </div>
  );
}

function Negatives({ negatives, act }: Acting & { negatives: AuditContents['negatives'] }) {
  return (
    <ol class="examples">
      {negatives.map((negative) => (
        <li key={negative.row}>
          <RowButton link={negative} act={act} />
          <p class="note" title={negative.nearestTo}>
            <strong>
              <bdi>{negative.label}</bdi>
            </strong>
            , {negative.similarity.toFixed(2)} alike to “<bdi>{negative.nearestTo}</bdi>”
          </p>
        </li>
      ))}
    </ol>
  );
}
