import { badInput } from '../../errors';
import type { Neighbour } from '../corpus/neighbours';
import type { Flag } from './flag';

/** Those about what a text says, which need no label, and then those about its row. */
export const TEXT_FLAGS = ['ood', 'malformed', 'unnatural'] as const;
export const FLAGS = [...TEXT_FLAGS, 'mislabelled', 'conflict', 'leak', 'duplicate'] as const;
export type FlagName = (typeof FLAGS)[number];

/** For `ood`. A lower rate would take more rows to calibrate than are sampled. */
export const FALSE_ALARM_RATES = { least: 0.001, usual: 0.02, most: 0.5 };

export interface RowFlag extends Flag {
  /** The rows that it rests on, nearest first. */
  nearest?: Neighbour[];
  /** Of a mislabelled row. */
  likelyLabel?: string;
}

export type Flags = Partial<Record<FlagName, RowFlag>>;

export function raisedIn(flags: Flags): (RowFlag & { name: FlagName })[] {
  return FLAGS.flatMap((name) => (flags[name]?.flagged ? { name, ...flags[name] } : []));
}

export function checkFlags(names: readonly string[], known: readonly FlagName[] = FLAGS): FlagName[] {
  return names.map((name) => {
    const flag = known.find((each) => each === name);
    if (flag) return flag;
    throw badInput(`"${name}" is not one of the flags: ${known.join(', ')}.`);
  });
}
