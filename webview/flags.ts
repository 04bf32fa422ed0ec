import type { FlagName } from '../server/analyses/flags/flags';

export const FLAG_TITLES: Record<FlagName, string> = {
  ood: 'Out of distribution',
  malformed: 'Malformed',
  unnatural: 'Unnatural',
  mislabelled: 'Mislabelled',
  conflict: 'Conflicting labels',
  leak: 'Leaked',
  duplicate: 'Duplicate',
};
