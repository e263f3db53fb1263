import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { answer, pages, Prefetch } from '@/components/data/prefetch';
import { SettingsView } from '@/components/settings/settings-view';

export const metadata: Metadata = { title: 'Settings' };

export default function SettingsPage(): ReactNode {
  return (
    <Prefetch
      load={[
        pages('listMembers', {}),
        pages('listKeys', {}),
        answer('getPolicy', {}),
        pages('listGrantRequests', { status: 'waiting' }),
      ]}
    >
      <SettingsView />
    </Prefetch>
  );
}
