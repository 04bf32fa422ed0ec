import { afterAll } from 'vitest';
import { DEMONSTRATION_MODEL, Language, locateModel, ModelRegistry } from '../../server';

/** A registry for one test file. */
export function useModels() {
  const registry = new ModelRegistry();
  afterAll(() => registry.close());
  return {
    registry,
    language: new Language(registry),
    open: async (name = DEMONSTRATION_MODEL, settings = {}, examples = []) =>
      registry.open(locateModel(name, '.', settings), examples),
  };
}

export const subject = (text) => ({ text, field: 'text' });

export const NLI_MODEL = 'cross-encoder/nli-MiniLM2-L6-H768';
