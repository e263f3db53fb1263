'use client';

import { Tooltip as Radix } from 'radix-ui';
import { type MouseEvent, type ReactElement, type ReactNode, useState } from 'react';

interface Props {
  content: ReactNode;
  /** Opens on a tap too, since a phone has no hover. */
  onTap?: boolean;
  children: ReactElement;
}

export function Tooltip({ content, onTap = false, children }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  function openOnTap(event: MouseEvent): void {
    event.preventDefault();
    setOpen(true);
  }
  return (
    <Radix.Root open={open} onOpenChange={setOpen}>
      <Radix.Trigger asChild onClick={onTap ? openOnTap : undefined}>
        {children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          sideOffset={6}
          collisionPadding={8}
          className="z-60 max-w-xs rounded-md border bg-surface px-2.5 py-1.5 text-xs wrap-anywhere shadow-float"
        >
          {content}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
