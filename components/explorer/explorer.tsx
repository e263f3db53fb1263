'use client';

import { useSearchParams } from 'next/navigation';
import { type ReactNode, useMemo } from 'react';
import { Needs } from '@/components/ui/error-state';
import { Page } from '@/components/ui/page';
import { readAddress } from './address';
import { AddressProblems } from './address-problems';
import { Results } from './results';

export function Explorer(): ReactNode {
  const query = useSearchParams().toString();
  const { filter, problems, ...shown } = useMemo(() => readAddress(new URLSearchParams(query)), [query]);
  return (
    <Page width="full">
      <Needs permission="metadata.read">
        {filter ? (
          <Results filter={filter} {...shown} />
        ) : (
          <AddressProblems problems={problems} query={query} />
        )}
      </Needs>
    </Page>
  );
}
