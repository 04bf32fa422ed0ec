import { type Example, DEMONSTRATION_MODEL, locateModel, ModelRegistry } from '../server';
import { median } from '../server/numbers';
import { peerPredict } from './peer';

const ROUNDS = 3;

/** Queries a second through the library and through PyTorch, in turns, and how far their probabilities differ. */
export async function compareInference(examples: Example[]) {
  const texts = examples.map(({ text }) => text);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const peer = peerPredict(examples);
    // A new registry remembers no query.
    const registry = new ModelRegistry();
    const model = await registry.open(locateModel(DEMONSTRATION_MODEL, '.'));
    const timed = async (approximate: boolean) => {
      await model.predict(['warm up'], { approximate });
      const started = performance.now();
      const outputs = await model.predict(texts, { approximate });
      return { outputs, rate: (1000 * texts.length) / (performance.now() - started) };
    };
    const search = await timed(true);
    const full = await timed(false);
    registry.close();
    const errors = full.outputs.flatMap((output, row) =>
      (output.kind === 'scores' ? output.logProbabilities : [NaN]).map((value, label) =>
        Math.abs(Math.exp(value) - (peer.probabilities[row]?.[label] ?? NaN)),
      ),
    );
    rounds.push({
      peer: texts.length / peer.seconds,
      search: search.rate,
      full: full.rate,
      error: Math.max(...errors),
      model,
    });
  }
  return {
    peerRate: median(rounds.map(({ peer }) => peer)),
    searchRate: median(rounds.map(({ search }) => search)),
    fullRate: median(rounds.map(({ full }) => full)),
    largestError: Math.max(...rounds.map(({ error }) => error)),
    searchPrecision: rounds[0]?.model.searchPrecision,
  };
}
