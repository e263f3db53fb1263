import type { RequestOf } from '@/lib/client';

export const runsOf = (incident: string): RequestOf<'listRuns'> => ({ incident, limit: 10 });

export const unsentSelectionsOf = (incident: string): RequestOf<'listSelections'> => ({
  incident,
  status: ['awaiting_approval', 'approved', 'rejected', 'expired'],
  limit: 10,
});
