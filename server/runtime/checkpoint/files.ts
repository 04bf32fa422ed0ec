// The names of a checkpoint's files. The extension reads these too, so this file imports nothing.

export const CONFIG_FILE = 'config.json';
export const ADAPTER_CONFIG_FILE = 'adapter_config.json';
export const GENERATION_FILE = 'generation_config.json';
export const INDEX_SUFFIX = '.index.json';
export const EXPORT_FOLDER = 'onnx';

/** Each of these lists is in order of preference. */
export const WEIGHT_FILES = ['model.safetensors', 'pytorch_model.bin'].flatMap((name) => [
  name,
  name + INDEX_SUFFIX,
]);
export const ADAPTER_WEIGHT_FILES = ['adapter_model.safetensors', 'adapter_model.bin'];

const EXPORT_NAMES = [
  'model.onnx',
  'model_optimized.onnx',
  'model_fp16.onnx',
  'model_quantized.onnx',
  'model_optimized_quantized.onnx',
  'model_int8.onnx',
  'model_uint8.onnx',
  'model_quint8_avx2.onnx',
  'model_q4.onnx',
];
export const EXPORT_FILES = EXPORT_NAMES.flatMap((name) => [name, `${EXPORT_FOLDER}/${name}`]);

/** A folder that has one of these can be opened as a model. */
export const CHECKPOINT_MARKERS = [...WEIGHT_FILES, ...ADAPTER_WEIGHT_FILES, ...EXPORT_NAMES];
