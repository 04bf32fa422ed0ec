export const CONFIG_NAME = 'flipword.json';
/** It lies beside flipword.json. */
export const CASES_NAME = 'flipword.cases.json';
/** The folder of frozen suites, beside flipword.json. */
export const SUITES_NAME = 'flipword.suites';
export const BEHAVIOUR_NAME = 'flipword.behave.yml';
/** A project may have several files of behaviour tests. */
export const BEHAVIOUR_GLOB = '*.behave.{yml,yaml}';

export function isBehaviourFile(name: string): boolean {
  return /\.behave\.ya?ml$/.test(name);
}
