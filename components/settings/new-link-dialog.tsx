'use client';

import type { ReactNode } from 'react';
import { ReasonDialog } from '@/components/ui/reason-dialog';
import { useApiMutation } from '@/lib/client/hooks';
import type { Member } from '@/lib/contracts/access';
import { LinkDialog } from './link-dialog';
import { doneOrWaiting } from './may-wait';

interface Words {
  route: 'reissueInvitation' | 'resetPassword';
  action: string;
  description: string;
}

export function newLinkWords({ status }: Member): Words {
  return status === 'invited'
    ? {
        route: 'reissueInvitation',
        action: 'Reissue invitation',
        description: 'Their earlier link stops working.',
      }
    : {
        route: 'resetPassword',
        action: 'Reset password',
        description:
          'Their password and sessions end, and they choose a new one at a one-time link. Their keys go on working.',
      };
}

export function NewLinkDialog({
  member,
  open,
  onClose,
}: {
  member: Member;
  open: boolean;
  onClose: () => void;
}): ReactNode {
  const { route, action, description } = newLinkWords(member);
  const { data, mutateAsync, reset } = useApiMutation(route, {
    inline: true,
    success: doneOrWaiting('New link made'),
  });
  return (
    <>
      <ReasonDialog
        open={open}
        onOpenChange={onClose}
        title={`${action} of ${member.email}`}
        description={description}
        submit={action}
        onSubmit={({ reason }) => mutateAsync({ id: member.id, reason })}
      />
      <LinkDialog email={member.email} url={data?.invitation_url} onClose={reset} />
    </>
  );
}
