'use client';

import { Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactNode, useEffect, useState } from 'react';
import { Commands } from './commands';

const OPEN_EVENT = 'reprise:palette';

/** Mount it once. Ctrl-K or ⌘K opens it, and so does `<PaletteButton />`. */
export function CommandPalette(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setOpen((was) => !was);
    }
    addEventListener('keydown', onKeyDown, { signal: listening.signal });
    addEventListener(OPEN_EVENT, () => setOpen(true), { signal: listening.signal });
    return () => listening.abort();
  }, []);

  return (
    <Dialog.Root open={isOpen} onOpenChange={setOpen}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 flex items-start justify-center bg-scrim p-3 sm:pt-[14vh]">
          <Dialog.Content
            aria-describedby={undefined}
            className="w-full max-w-xl min-w-0 overflow-hidden rounded-xl border bg-surface shadow-float outline-none"
          >
            <Dialog.Title className="sr-only">Command palette</Dialog.Title>
            <Commands onDone={() => setOpen(false)} />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

/** For the sidebar, where a phone can reach it too. */
export function PaletteButton({ onClick }: { onClick?: () => void }): ReactNode {
  return (
    <button
      type="button"
      aria-keyshortcuts="Control+K Meta+K"
      onClick={() => {
        onClick?.();
        dispatchEvent(new Event(OPEN_EVENT));
      }}
      className="flex h-8 w-full items-center gap-2.5 rounded-md border bg-surface px-2.5 text-muted hover:text-ink"
    >
      <Search className="size-3.5" />
      <span className="flex-1 text-left">Search</span>
      <kbd className="font-sans text-xs pointer-coarse:hidden">⌘K</kbd>
    </button>
  );
}
