'use client';

import { useMutation } from '@tanstack/react-query';
import { signIn } from 'next-auth/react';
import type { ReactNode } from 'react';
import { useHydrated } from '@/components/data/use-hydrated';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';

interface Props {
  name: string;
  destination: string;
  failure: string | undefined;
}

export function SsoButton({ name, destination, failure }: Props): ReactNode {
  const leave = useMutation({ mutationFn: () => signIn('sso', { callbackUrl: destination }) });
  const problem = leave.error ? 'Reprise did not answer. Check your connection and try again.' : failure;
  return (
    <>
      {problem && (
        <Callout tone="danger" role="alert">
          {problem}
        </Callout>
      )}
      <Button
        type="button"
        variant="primary"
        className="w-full"
        disabled={!useHydrated()}
        busy={leave.isPending}
        onClick={() => leave.mutate()}
      >
        <span className="truncate">Continue with {name}</span>
      </Button>
      <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
        or with a password
      </p>
    </>
  );
}
