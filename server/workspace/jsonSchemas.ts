import { behaviourSchema } from './behaviourSchema';
import { casesSchema } from './caseSchema';
import { configSchema } from './configSchema';
import { BEHAVIOUR_NAME, CASES_NAME, CONFIG_NAME } from './fileNames';
import { jsonSchemaOf } from './projectFile';

/** By the name of the file that each describes. The build writes them out. */
export const JSON_SCHEMAS = {
  [CONFIG_NAME]: jsonSchemaOf(configSchema, CONFIG_NAME),
  [CASES_NAME]: jsonSchemaOf(casesSchema, CASES_NAME),
  [BEHAVIOUR_NAME]: jsonSchemaOf(behaviourSchema, BEHAVIOUR_NAME),
};
