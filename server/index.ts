// The library.
export type { Failure, Tally } from './analyses/behaviour/runTest';
export type { Ranked, Sweep } from './analyses/behaviour/sweep';
export type { BehaviourTest } from './analyses/behaviour/test';
export { Corpus, type Rows } from './analyses/corpus/corpus';
export type { Neighbour } from './analyses/corpus/neighbours';
export { describeDrift, type Drift, driftBetween } from './analyses/drift';
export { explain, type ExplainOptions, type Explanation } from './analyses/explain/explain';
export type { Flag } from './analyses/flags/flag';
export { Flagger, type FlaggerOptions, type FlagOptions } from './analyses/flags/flagger';
export type { FlagName, Flags, RowFlag } from './analyses/flags/flags';
export { guard, type GuardOptions } from './analyses/flags/guard';
export { type Giveaway, giveawaysIn } from './analyses/giveaways';
export { hardNegatives, hardNegativesOfLabel, type NegativeOptions } from './analyses/hardNegatives';
export { type PromptStudy, type StudyOptions, studyPrompt } from './analyses/prompts/study';
export type { Rule, Rules } from './analyses/rules/rules';
export { type Slice, slicesOf } from './analyses/slices';
export {
  type SensitivitySettings,
  typoSensitivity,
  type TypoSensitivity,
  type WordSensitivity,
} from './analyses/typoSensitivity';
export { type Importance, type ImportanceOptions, wordImportance } from './analyses/wordImportance';
export { keepsTo, part, type PartOptions, variantsOf } from './attack/alone';
export { attack, type AttackOptions, type AttackResult, type AttackSettings } from './attack/attack';
export type { ConstraintPart } from './attack/catalogue/constraints';
export type { SearchPart } from './attack/catalogue/searches';
export type { TransformationPart } from './attack/catalogue/transformations';
export type { RecipeDefinition } from './attack/definition';
export type { Flip } from './attack/driver';
export type {
  Aim,
  Constraint,
  Proposer,
  Search,
  SearchSpace,
  Setting,
  Transformation,
  Trial,
} from './attack/parts';
export { PUBLISHED as publishedRecipes } from './attack/published';
export type { Change } from './documents/cells';
export type { ColumnChoice } from './documents/columns';
export {
  type BrokenRow,
  type DataSet,
  type Example,
  locate,
  looseExample,
  parseDataSet,
} from './documents/dataSet';
export { readDataSet } from './documents/file';
export type { Entity } from './documents/records';
export { replaceLabel } from './documents/relabel';
export { streamRows } from './documents/stream';
export { insertRow, replaceText } from './documents/writeBack';
export { FlipwordError } from './errors';
export { judge, type Judgement } from './language/judge/judge';
export { Language } from './language/language';
export type { WordVectors } from './language/vectors/wordVectors';
export type { LabelledSubject } from './models/distinctRows';
export type { Proposal } from './models/external/approval';
export type { GradientOptions, Gradients, Objective, TokenGradient } from './models/gradients';
export type { Model, ModelOutput, Scheduling, Subject } from './models/model';
export { predict, type Prediction } from './models/prediction';
export { type Host, ModelRegistry } from './models/registry';
export type { ModelSettings } from './models/settings';
export { DEMONSTRATION_MODEL, locateModel, type ModelSource } from './models/source';
export type { Writer } from './models/writer';
export type { Download, DownloadHandler } from './runtime/hub/download';
export type { Edit, Variant } from './text/edits';
export type { Span } from './text/spans';
export { readBehaviour, starterSuite, type BehaviourSuite } from './workspace/behaviourFile';
export {
  type BehaviourResult,
  type BehaviourPlan,
  type PlanOptions,
  planBehaviour,
  runBehaviour,
  type TestedBehaviour,
} from './workspace/behaviourRunner';
export { type CaseResult, type CaseRunOptions, runCases } from './workspace/caseRunner';
export { type Case, clearKnownFailures, readCases } from './workspace/cases';
export type { SavedCase } from './workspace/caseSchema';
export { type ExaminedAttack, Examiner, type ExaminerOptions, type Verdict } from './workspace/examiner';
export { findRules } from './workspace/fileRules';
export type { LabelMap } from './workspace/labelCheck';
export { type Baseline, readBaseline } from './workspace/gate/baseline';
export type { Figure } from './workspace/gate/figures';
export { type FreezeOptions, freezeSuite } from './workspace/gate/freezing';
export { type SuiteOptions, type SuiteResult, testSuite } from './workspace/gate/gate';
export { compareRuns, type RunComparison } from './workspace/gate/runs';
export { readSuite, type Suite, type SuiteChoices, writeSuite } from './workspace/gate/suite';
