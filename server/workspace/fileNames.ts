export const CONFIG_NAME = 'flipword.json';
/** It lies beside flipword.json. */
export const CASES_NAME = 'flipword.cases.json';
/** The folder of frozen suites, beside flipword.json. */
export const SUITES_NAME = 'flipword.suites';
