'use client';

import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { Button } from './button';

export interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  /** The button that opens it. Without one, control it with `open`. */
  trigger?: ReactElement;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  wide?: boolean;
  children: ReactNode;
}

export function Dialog({
  title,
  description,
  trigger,
  open,
  onOpenChange,
  wide = false,
  children,
}: DialogProps): ReactNode {
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-50 flex items-start justify-center overflow-y-auto bg-scrim p-3 sm:py-[10vh]">
          <Radix.Content
            {...(!description && { 'aria-describedby': undefined })}
            // A slip of the mouse must not lose what was typed, or a secret that is shown once.
            onInteractOutside={(event) => event.preventDefault()}
            className={clsx(
              'relative w-full min-w-0 space-y-4 rounded-xl border bg-surface p-5 shadow-float outline-none [--appear-from:0_0.375rem] motion-safe:animate-appear',
              wide ? 'max-w-2xl' : 'max-w-md',
            )}
          >
            <div className="space-y-1 wrap-anywhere">
              <Radix.Title className="pr-8 text-base font-semibold tracking-tight">{title}</Radix.Title>
              {description && (
                <Radix.Description asChild>
                  <div className="text-muted">{description}</div>
                </Radix.Description>
              )}
            </div>
            <div className="mb-0 space-y-4">{children}</div>
            <div className="absolute top-4 right-3">
              <CloseButton />
            </div>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function CloseButton(): ReactNode {
  return (
    <Radix.Close asChild>
      <Button variant="ghost" size="icon" aria-label="Close">
        <X />
      </Button>
    </Radix.Close>
  );
}

/** The last row of a dialog: a button that closes it, then the children. */
export function DialogActions({
  close = 'Cancel',
  children,
}: {
  close?: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="flex flex-wrap justify-end gap-2 pt-1">
      <Radix.Close asChild>
        <Button variant={children ? 'secondary' : 'primary'}>{close}</Button>
      </Radix.Close>
      {children}
    </div>
  );
}
