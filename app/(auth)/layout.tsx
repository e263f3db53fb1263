import type { ReactNode } from 'react';
import { Logo } from '@/components/shell/logo';

export default function AuthLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="flex min-h-dvh flex-col items-center gap-6 bg-canvas px-4 pt-[16vh] pb-8">
      <Logo />
      <div className="w-full max-w-sm rounded-xl border bg-surface p-6 shadow-xs">{children}</div>
    </main>
  );
}
