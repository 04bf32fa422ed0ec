import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Report } from '../../server/workspace/report';

/** Whether the report is a saved file, which has no editor to act on and will not fill in further. */
export const IsSaved = createContext(false);

export function useIsSaved(): boolean {
  return useContext(IsSaved);
}

/** Whether only a sample was looked at. A check that was cut short has predicted other rows too. */
export function isSample({ total, predicted, complete }: Report['rows']): boolean {
  return complete < total && predicted === complete;
}

/** What follows a count that is not of the whole file. */
export function useSoFar(rows: Report['rows']): string {
  return useIsSaved() && isSample(rows) ? 'in the sample' : 'so far';
}
