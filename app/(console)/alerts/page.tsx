import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { AlertsView } from '@/components/alerts/alerts-view';
import { pages, Prefetch } from '@/components/data/prefetch';

export const metadata: Metadata = { title: 'Alerts' };

export default function AlertsPage(): ReactNode {
  return (
    <Prefetch load={[pages('listAlertChannels', {}), pages('listAlerts', {})]}>
      <AlertsView />
    </Prefetch>
  );
}
