import type { Code } from '../../workspace/codes';

/** What each finding means and what to do about it, for those who meet it in a pull request. See docs/findings.md. */
export const RULES: Record<Code, { title: string; meaning: string; remedy: string }> = {
  'wrong-prediction': {
    title: 'The answer differs from the label',
    meaning: "The model's answer differs from the row's label, or a prompt's reply fails one of its checks.",
    remedy: 'Either may be at fault. Correct the label, or train on more rows like this one.',
  },
  'wording-flip': {
    title: 'A rewording flips the answer',
    meaning: "Other words that mean the same flip the model's answer.",
    remedy:
      'If the meaning is the same, train on the rewording or keep it as a regression case. If not, rule the swap out with the quick fix "This changes the meaning".',
  },
  'typo-flip': {
    title: 'Ordinary typos flip the answer',
    meaning: "Many of the row's one-letter slips flip the model's answer. The marked word has the most.",
    remedy: 'Train on rows with typos, or correct the spelling before the model reads the text.',
  },
  'past-input-limit': {
    title: 'The model does not read all of the text',
    meaning: "The marked part is past the model's input limit, so it is neither read nor attacked.",
    remedy: 'Shorten or split the text, or use a model that reads more.',
  },
  ood: {
    title: 'The row is unlike the reference',
    meaning: 'The row is unlike the rows that it was compared with. A few ordinary rows are flagged too.',
    remedy: 'Remove the row if it does not belong. If it does, train on more rows like it.',
  },
  malformed: {
    title: 'The text is malformed',
    meaning: 'The text is misspelt, disguised, garbled or in the wrong language.',
    remedy: 'Repair the text or remove the row, unless the model will meet such text.',
  },
  unnatural: {
    title: 'A word does not fit its context',
    meaning: 'A word does not fit its context, as if an attack had put it there.',
    remedy: 'Check where the row came from, and restore the word if it was changed.',
  },
  mislabelled: {
    title: 'The label may be wrong',
    meaning: 'The other rows point to another label.',
    remedy: 'Read the row, and correct its label if they are right.',
  },
  conflict: {
    title: 'The same text has two labels',
    meaning: 'Another row has the same text and a different label.',
    remedy: 'Give both the right label, or remove one.',
  },
  leak: {
    title: 'The row is also in the reference',
    meaning: 'The reference has the same text, or nearly, so a model trained on it has seen this row.',
    remedy: 'Remove the row from one of the two files.',
  },
  duplicate: {
    title: 'The row is repeated',
    meaning: 'Another row has the same text, or nearly.',
    remedy: 'Remove one of them.',
  },
  'brittle-instruction': {
    title: 'The prompt depends on one word',
    meaning:
      'A typo in this word of the prompt, or another word that means the same, breaks at least a tenth of the cases that it gets right.',
    remedy: 'Run "flipword prompt" on the file to look for a sturdier wording.',
  },
  'brittle-format': {
    title: 'The prompt depends on its layout',
    meaning:
      "A change of the prompt's separators, case, spacing or order breaks at least a tenth of the cases that it gets right.",
    remedy: 'Run "flipword prompt" on the file to compare layouts.',
  },
  'sturdier-wording': {
    title: 'Another wording of the prompt did better',
    meaning: 'Another wording of the prompt did better on its cases.',
    remedy: "Read the other wording. The editor's quick fix writes it in.",
  },
  'left-out': {
    title: 'Part of the prompt file is not used',
    meaning: 'This part of the prompt file is not used, such as an assertion that would run code.',
    remedy: 'If it matters, write it as a check that Flipword can run.',
  },
  'broken-row': {
    title: 'The row cannot be read',
    meaning: 'The row cannot be read. The other rows are still checked.',
    remedy: 'Repair the row, or remove it.',
  },
  'unknown-labels': {
    title: "The labels do not match the model's",
    meaning: "The file's labels do not match those that the model gives.",
    remedy: 'Map them with --label-map, or "labels" in flipword.json.',
  },
  'cannot-check': {
    title: 'The check could not be made',
    meaning:
      'The file, its model, its reference or flipword.json cannot be used, or the model refused the row.',
    remedy: 'Remove the cause that the message names, and check again.',
  },
  'too-many-findings': {
    title: 'Not all findings are shown',
    meaning: 'The file has more findings than can be shown.',
    remedy: 'Run "flipword report" on the file, which counts them all.',
  },
};
