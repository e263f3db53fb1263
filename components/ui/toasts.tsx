'use client';

import { CircleAlert, CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Toaster } from 'sonner';

export function Toasts(): ReactNode {
  return (
    <Toaster
      duration={6000}
      icons={{
        success: <CircleCheck className="size-4 text-ok" />,
        error: <CircleAlert className="size-4 text-danger" />,
      }}
      toastOptions={{
        unstyled: true,
        className:
          'flex w-full items-center gap-2.5 rounded-lg border bg-surface p-3 font-sans text-sm shadow-float',
      }}
    />
  );
}
