import { notifyManager, type QueryCache, useQueryClient } from '@tanstack/react-query';
import { useCallback, useSyncExternalStore } from 'react';
import { Refusal } from '@/lib/domain/refusal';
import { isPassing } from './browser-client';

/** A number is a lost connection, and the time of the oldest figure on screen that could not be renewed. */
export type Connection = 'live' | 'signed_out' | number;

function connectionOf(cache: QueryCache): Connection {
  const failed = cache.findAll({ type: 'active' }).flatMap(({ state }) => (state.error ? state : []));
  if (failed.some(({ error }) => error instanceof Refusal && error.code === 'unauthenticated')) {
    return 'signed_out';
  }
  const stale = failed.filter(({ data, error }) => data !== undefined && isPassing(error));
  return stale.length > 0 ? Math.min(...stale.map(({ dataUpdatedAt }) => dataUpdatedAt)) : 'live';
}

export function useConnection(): Connection {
  const cache = useQueryClient().getQueryCache();
  // The cache changes while other components render; batching puts the notice off until they are done.
  const subscribe = useCallback(
    (notify: () => void) => cache.subscribe(notifyManager.batchCalls(notify)),
    [cache],
  );
  return useSyncExternalStore(
    subscribe,
    () => connectionOf(cache),
    () => 'live',
  );
}
