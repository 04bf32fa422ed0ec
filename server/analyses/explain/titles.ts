import type { ExplanationName } from './explain';

/** Apart from the analyses, so that the panel's page can import it. */
export const TITLES: Record<ExplanationName, string> = {
  shortest: 'Shortest input',
  anchor: 'Anchor',
  ignored: 'Ignored changes of meaning',
  training: 'Training rows',
};
