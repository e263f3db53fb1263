'use client';

import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useSyncExternalStore } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { Form, FormError, SubmitButton } from '@/components/ui/form';
import { Skeleton } from '@/components/ui/skeleton';
import { useApi } from '@/lib/client/hooks';
import { AuthHeading } from './auth-heading';
import { ChoosePassword } from './choose-password';
import { startSession } from './start-session';

function onHashChange(notify: () => void): () => void {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
}

/** The token travels in the fragment, which reaches no server log or Referer header. */
export function Join(): ReactNode {
  const token = useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => null,
  );
  const { data: link, error } = useApi(
    'inspectInvitation',
    { token: token ?? '' },
    { enabled: Boolean(token) },
  );

  if (link && token) {
    if (link.purpose === 'sign_in') return <SignInByLink token={token} email={link.email} />;
    return <ChoosePassword token={token} email={link.email} isReset={link.purpose === 'password_reset'} />;
  }
  if (!error && token !== '') return <Skeleton className="h-48" />;
  return (
    <div className="space-y-4">
      <AuthHeading title="This link does not work">
        {error?.message ?? 'Part of it is missing. Copy the whole link, with what follows the #.'}
      </AuthHeading>
      <ButtonLink href="/login" className="w-full">
        Go to sign in
      </ButtonLink>
    </div>
  );
}

/** It takes a click, so that a chat's link preview cannot use the link up. */
function SignInByLink({ token, email }: { token: string; email: string | null }): ReactNode {
  const signIn = useMutation({ mutationFn: () => startSession({ token }, '/') });
  return (
    <Form onSubmit={() => signIn.mutate()} error={signIn.error} busy={signIn.isPending || signIn.isSuccess}>
      <AuthHeading title="Sign in">This link signs you in once, as {email}.</AuthHeading>
      <FormError />
      <SubmitButton className="w-full">Sign in</SubmitButton>
    </Form>
  );
}
