import type { ReactNode } from 'react';
import { requireMember } from '@/components/auth/require-member';
import { Shell } from '@/components/shell/shell';

export default async function ConsoleLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return <Shell me={await requireMember()}>{children}</Shell>;
}
