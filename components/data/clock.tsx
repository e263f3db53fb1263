'use client';

import { createContext, use, useSyncExternalStore } from 'react';

/** When the server rendered the page. Hydration uses it, so that both sides write the same text. */
export const RenderedAt = createContext(0);

function everySecond(notify: () => void): () => void {
  const timer = setInterval(notify, 1000);
  return () => clearInterval(timer);
}

/** The time in milliseconds, to the second. */
export function useNow(): number {
  const renderedAt = use(RenderedAt);
  return useSyncExternalStore(
    everySecond,
    () => Math.floor(Date.now() / 1000) * 1000,
    () => renderedAt,
  );
}
