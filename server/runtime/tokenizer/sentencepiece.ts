import { BinaryReader } from '@bufbuild/protobuf/wire';

// Field numbers in sentencepiece_model.proto.
const MODEL_PIECE = 1;
const MODEL_NORMALIZER = 3;
const PIECE_TEXT = 1;
const PIECE_SCORE = 2;
const PIECE_TYPE = 3;
const NORMALIZER_CHARACTER_MAP = 2;

/** Control pieces and user-defined ones, which are never split. */
const WHOLE_TYPES = [3, 4];

export function parseSentencePiece(bytes: Uint8Array) {
  const pieces: [text: string, score: number][] = [];
  const wholePieces: string[] = [];
  let characterMap: Uint8Array = new Uint8Array();
  readFields(bytes, {
    [MODEL_PIECE]: (model) => {
      const piece: [string, number] = ['', 0];
      readFields(model.bytes(), {
        [PIECE_TEXT]: (field) => (piece[0] = field.string()),
        [PIECE_SCORE]: (field) => (piece[1] = field.float()),
        [PIECE_TYPE]: (field) => WHOLE_TYPES.includes(field.int32()) && wholePieces.push(piece[0]),
      });
      pieces.push(piece);
    },
    [MODEL_NORMALIZER]: (model) => {
      readFields(model.bytes(), { [NORMALIZER_CHARACTER_MAP]: (field) => (characterMap = field.bytes()) });
    },
  });
  return { pieces, wholePieces, characterMap };
}

function readFields(message: Uint8Array, readers: Record<number, (field: BinaryReader) => unknown>): void {
  const reader = new BinaryReader(message);
  while (reader.pos < reader.len) {
    const [number, wireType] = reader.tag();
    const read = readers[number];
    if (read) read(reader);
    else reader.skip(wireType);
  }
}
