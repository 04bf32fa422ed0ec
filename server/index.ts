// The library.
export { outOfDistribution, type OutOfDistribution } from './analyses/outOfDistribution';
export { typoSensitivity, type TypoSensitivity } from './analyses/typoSensitivity';
export { attack, type AttackOptions, type AttackResult } from './attack/attack';
export type { Flip } from './attack/driver';
export { type DataSet, type Example, locate, looseExample, parseDataSet } from './documents/dataSet';
export { readDataSet } from './documents/file';
export { streamRows } from './documents/stream';
export { insertRow, replaceText } from './documents/writeBack';
export { FlipwordError } from './errors';
export { judge, type Judgement } from './language/judge/judge';
export { Language } from './language/language';
export type { Model, ModelOutput } from './models/model';
export { predict, type Prediction } from './models/prediction';
export { type Host, ModelRegistry } from './models/registry';
export type { ModelSettings } from './models/settings';
export { DEMONSTRATION_MODEL, locateModel } from './models/source';
export type { Edit } from './text/edits';
export { Examiner } from './workspace/examiner';
