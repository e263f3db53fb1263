import { useEffect, useEffectEvent } from 'react';

const OWNS_ITS_KEYS = 'input, textarea, select, [role=menu], [role=dialog]:not(:has([data-beside-list]))';

/** Single-key shortcuts for the page. They rest while someone types, or is in a menu or dialog. */
export function useKeys(actions: Partial<Record<string, () => void>>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest(OWNS_ITS_KEYS)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}
