export const CONFIG_NAME = 'flipword.json';
/** It lies beside flipword.json. */
export const CASES_NAME = 'flipword.cases.json';
