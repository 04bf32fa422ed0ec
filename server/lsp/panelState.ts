import type { Neighbour } from '../analyses/corpus/neighbours';
import type { Explanation, ExplanationName } from '../analyses/explain/explain';
import type { FlagName, RowFlag } from '../analyses/flags/flags';
import type { PromptStudy } from '../analyses/prompts/study';
import type { TypoSensitivity } from '../analyses/typoSensitivity';
import type { Importance } from '../analyses/wordImportance';
import type { AttackResult } from '../attack/attack';
import type { Flip } from '../attack/driver';
import type { Prediction } from '../models/prediction';
import type { Verdict } from '../workspace/examiner';
import type { FixOrigin, FixParams, Obstacle, Remedy } from './protocol';

export interface PanelFlags {
  /** Those that have a meaning for the text and could be worked out. */
  flags: (RowFlag & { name: FlagName; remedies: Remedy[] })[];
  /** The nearest rows of other labels. */
  negatives: Neighbour[];
  /** The name of the file that it was compared with, if that is another. */
  reference?: string;
  /** Of the file that the rows named here are in, if an editor can show it. */
  uri?: string;
  /** Why some are missing. */
  notice?: string;
  needsDownload: boolean;
}

/** What the user has set in the panel. It outlasts one attack. */
export interface PanelChoices {
  recipe?: string;
  /** It does not apply to a model without this label. */
  target?: string;
  /** A second model, as it would be written in flipword.json. */
  compareWith?: string;
  isEvading?: boolean;
}

/** How the second model does on the same text. */
export interface Comparison {
  model: string;
  verdict?: Verdict;
  /** Its answers to the first model's variants, in their order. */
  answers?: Prediction[];
  flipRate?: number;
  error?: string;
}

/** All that the panel shows of one attack. The optional parts arrive as they are computed. */
export interface PanelState {
  status: 'running' | 'done' | 'stopped';
  /** Such as `reviews.csv:12`. */
  place: string;
  origin: FixOrigin;
  canAddRow: boolean;
  canSave: boolean;
  /** The other text of a pair. */
  partner?: { column: string; text: string };
  model: string;
  recipes: { name: string; summary: string }[];
  recipe: string;
  targets: readonly string[];
  target?: string;
  notices: string[];
  variants: Flip[];
  searchPrecision?: string;
  verdict?: Verdict;
  /** The right answer, in the model's terms. */
  expected?: string;
  /** For a model that writes, what counts as a flip. */
  goal?: string;
  result?: Pick<AttackResult, 'outcome' | 'queries' | 'caught' | 'refusal' | 'unanswered' | 'isCutShort'>;
  /** The kinds of edit that were not tried, in words. */
  leftOut?: { message: string; needsDownload: boolean };
  sensitivity?: TypoSensitivity;
  importance?: Importance[];
  flags?: PanelFlags;
  /** Whether only flips that no flag catches count. */
  isEvading: boolean;
  comparison?: Comparison;
  error?: string;
}

/** All that the panel shows of a prompt. */
export interface PromptState extends Pick<PanelState, 'status' | 'place' | 'origin' | 'model' | 'error'> {
  /** The name of the file with its cases, if that is another. */
  casesFile?: string;
  study?: PromptStudy;
  needsWordingModels: boolean;
}

/** What the answer that the panel shows rests on. */
export interface ExplanationState {
  /** `unasked`: it would send a command or an endpoint about `calls` texts. */
  status: 'unasked' | PanelState['status'];
  calls?: number;
  /** Those that are being worked out. */
  parts: ExplanationName[];
  explanation?: Explanation;
  /** Of the file with the training rows, if an editor can show it. */
  trainingUri?: string;
  error?: string;
}

/** What the extension sends the page: an attack or a prompt. */
export interface PanelView {
  attack?: PanelState;
  prompt?: PromptState;
  explanation?: ExplanationState;
  isPinned: boolean;
  /** Why the cursor's row is not the one shown. */
  obstacle?: Obstacle;
  /** The latest answer for the scratch box: a prediction for each model. */
  scratch?: { text: string; answers: Prediction[]; error?: string };
}

export type HelperDownload = 'downloadFlagModels' | 'downloadWordingModels';

/** What the panel asks of the extension. */
export type PanelAction =
  | { type: 'stop' | 'again' | 'chooseModel' | 'compare' | 'openSample' | 'attackAtCursor' | 'explain' }
  | { type: 'showExplanation'; isOpen: boolean }
  | { type: 'download'; download: HelperDownload }
  | { type: 'reveal'; uri: string; line: number }
  | { type: 'choose'; choices: PanelChoices }
  | { type: 'score' | 'attackText' | 'copy'; text: string }
  | ({ type: 'fix' } & FixParams);
