import { type FileMetaData, parquetMetadata, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { sum } from '../../numbers';
import { checkUnpackedSize } from '../limits';
import { listAt, valueAt } from './tree';

/** A run of equal values packs into a few bytes, but each takes at least this many in the view. */
const BYTES_A_VALUE = 8;

/** The rows as JSON lines, with class names in place of their numbers. */
export async function viewOf(bytes: Buffer): Promise<string> {
  const file = new Uint8Array(bytes).buffer;
  const metadata = parquetMetadata(file);
  const chunks = metadata.row_groups.flatMap(({ columns }) =>
    columns.flatMap(({ meta_data }) => meta_data ?? []),
  );
  checkUnpackedSize(
    sum(
      chunks.map((chunk) =>
        Math.max(Number(chunk.total_uncompressed_size), Number(chunk.num_values) * BYTES_A_VALUE),
      ),
    ),
  );

  const features = featuresOf(metadata);
  let length = 0;
  const rows = await parquetReadObjects({ file, metadata, compressors });
  const lines = rows.map((row) => {
    const named = Object.entries(row).map(([column, value]) => [
      column,
      withNames(value, valueAt(features, column)),
    ]);
    const line = `${JSON.stringify(Object.fromEntries(named), asJson)}\n`;
    // A dictionary stores a repeated text once, so the sizes above can be far too small.
    checkUnpackedSize((length += line.length));
    return line;
  });
  return lines.join('');
}

/** Hugging Face's `datasets` describes each column here. */
function featuresOf({ key_value_metadata: entries = [] }: FileMetaData): unknown {
  const description = entries.find(({ key }) => key === 'huggingface')?.value;
  return valueAt(JSON.parse(description ?? '{}'), 'info', 'features');
}

/** -1, which means unlabelled, has no name and stays. */
function withNames(value: unknown, feature: unknown): unknown {
  if (Array.isArray(value))
    return value.map((item) => withNames(item, valueAt(feature, 'feature') ?? valueAt(feature, '0')));
  const isNumber = typeof value === 'number' || typeof value === 'bigint';
  return (isNumber ? listAt(feature, 'names')[Number(value)] : undefined) ?? value;
}

function asJson(_: string, value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return value === undefined || value instanceof Uint8Array ? null : value;
}
