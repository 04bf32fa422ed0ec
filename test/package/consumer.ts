// A user's program. It is compiled against the installed package, as an ES module and as CommonJS.
import {
  attack,
  type AttackOptions,
  type AttackResult,
  locateModel,
  ModelRegistry,
  type Subject,
} from 'flipword';

async function main(): Promise<void> {
  const registry = new ModelRegistry();
  const model = await registry.open(locateModel('./model', '.', { maxTokens: 32 }));
  const subject: Subject = { text: 'good film', field: 'text' };
  const options: AttackOptions = { recipe: 'typos' };
  const result: AttackResult = await attack(model, subject, options);
  console.log(JSON.stringify(result));
  registry.close();
}
void main();

// @ts-expect-error The settings' type comes from a schema library, and must not decay to `any` without it.
export const mistyped = () => locateModel('./model', '.', { maxTokens: 'many' });
