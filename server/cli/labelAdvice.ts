import { describeMap, type LabelMap } from '../workspace/labelCheck';

/** What is wrong with a file's labels, if anything, and the options that would settle it. */
export function adviceOn({ notice, choices }: LabelMap): string | undefined {
  const flag = (map: Record<string, string>) => `--label-map "${describeMap(map)}"`;
  const { suggested, doubted } = choices ?? {};
  const advice = [
    suggested
      ? `Its answers point to ${flag(suggested)}.`
      : 'Map them with --label-map, or "labels" in flipword.json.',
    doubted && `If they were right as they are, say so with ${flag(doubted)}.`,
  ];
  return notice && [notice, ...advice].filter(Boolean).join(' ');
}
