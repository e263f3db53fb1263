import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export function NotFound(): ReactNode {
  return (
    <EmptyState
      heading="h1"
      icon={<SearchX />}
      title="Nothing is at this address"
      action={<ButtonLink href="/">Go to the overview</ButtonLink>}
    >
      Check the address. What it named may have been deleted, or belong to a tenant that you cannot see.
    </EmptyState>
  );
}
