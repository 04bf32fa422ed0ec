import type { FlagName, Flags } from '../analyses/flags/flags';
import type { Example } from '../documents/dataSet';
import { subjectKey } from '../models/storedResults';

/** What a flag was worked out with. A part that is not the very same outdates it. */
export type Stamp = readonly unknown[];

/** The flags of a file's rows, by their content. They outlast a change of model, which most of them do not ask. */
export class KnownFlags {
  private readonly entries = new Map<string, { flags: Flags; stamps: Partial<Record<FlagName, Stamp>> }>();
  private readonly keys = new WeakMap<Example, string>();

  get size(): number {
    return this.entries.size;
  }

  /** A new object after each change. */
  of(example: Example): Flags | undefined {
    return this.entries.size > 0 ? this.entries.get(this.keyOf(example))?.flags : undefined;
  }

  lacks(example: Example, name: FlagName, stamp: Stamp): boolean {
    const known = this.entries.get(this.keyOf(example))?.stamps[name];
    return !known || stamp.some((part, index) => part !== known[index]);
  }

  /** One that is not raised is kept without its nearest rows. */
  add(example: Example, names: readonly FlagName[], found: Flags, stampOf: (name: FlagName) => Stamp): void {
    const key = this.keyOf(example);
    const { flags: earlier, stamps = {} } = this.entries.get(key) ?? {};
    const flags = { ...earlier };
    for (const name of names) {
      const flag = found[name];
      flags[name] = flag?.flagged === false ? { ...flag, nearest: undefined } : flag;
      stamps[name] = stampOf(name);
    }
    this.entries.set(key, { flags, stamps });
  }

  keepOnly(examples: readonly Example[]): void {
    const wanted = new Set(examples.map((example) => this.keyOf(example)));
    for (const key of this.entries.keys()) if (!wanted.has(key)) this.entries.delete(key);
  }

  private keyOf(example: Example): string {
    const key = this.keys.get(example) ?? subjectKey(example) + JSON.stringify(example.label);
    this.keys.set(example, key);
    return key;
  }
}
