import type { ReactNode } from 'react';
import { requireMember } from '@/components/auth/require-member';
import { Prefetch } from '@/components/data/prefetch';
import { Shell } from '@/components/shell/shell';

export default async function ConsoleLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <Prefetch load={[]}>
      <Shell me={await requireMember()}>{children}</Shell>
    </Prefetch>
  );
}
