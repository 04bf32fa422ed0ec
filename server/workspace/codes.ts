import { FLAGS } from '../analyses/flags/flags';

/** The findings about the model's answer to a row, worst first. */
export const ANSWER_CODES = ['wrong-prediction', 'wording-flip', 'typo-flip', 'past-input-limit'] as const;
export type AnswerCode = (typeof ANSWER_CODES)[number];

/** All the findings about a row that could be read. */
export const ROW_CODES = [...ANSWER_CODES, ...FLAGS] as const;
export type RowCode = (typeof ROW_CODES)[number];

/** The findings about a prompt's own text. */
export const PROMPT_CODES = ['brittle-instruction', 'brittle-format', 'sturdier-wording'] as const;
export type PromptCode = (typeof PROMPT_CODES)[number];

export const SEVERITIES = ['error', 'warning', 'information', 'hint'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Each has a section in docs/findings.md. */
export const DEFAULT_SEVERITIES = {
  'wrong-prediction': 'warning',
  'wording-flip': 'warning',
  'typo-flip': 'information',
  'past-input-limit': 'information',
  ood: 'information',
  malformed: 'information',
  unnatural: 'information',
  mislabelled: 'warning',
  conflict: 'warning',
  leak: 'warning',
  duplicate: 'information',
  'brittle-instruction': 'warning',
  'brittle-format': 'information',
  'sturdier-wording': 'information',
  'left-out': 'information',
  'broken-row': 'error',
  'unknown-labels': 'warning',
  'cannot-check': 'error',
  'too-many-findings': 'information',
} as const satisfies Record<string, Severity>;
export type Code = keyof typeof DEFAULT_SEVERITIES;
