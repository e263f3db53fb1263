import type { ReactNode } from 'react';
import { LiveMark } from '@/components/ui/live-mark';
import { Page, PageHeader, Section } from '@/components/ui/page';
import { AlertTable } from './alert-table';
import { ChannelTable } from './channel-table';
import { NewChannel } from './new-channel';

export function AlertsView(): ReactNode {
  return (
    <Page>
      <PageHeader
        title="Alerts"
        description="One message for each cause, with a link and never a payload."
        actions={<NewChannel />}
      />
      <Section title="Channels">
        <ChannelTable />
      </Section>
      <Section title="Recent alerts" actions={<LiveMark />}>
        <AlertTable />
      </Section>
    </Page>
  );
}
