import { INVOICE_TRANSFORM } from '@/examples/consumer/transform';
import type { RequestOf } from '@/lib/client';
import { connectProvider, INVOICE_SOURCE, type Provider, type ProviderEvent } from './providers';
import type { Stage } from './stage';
import { untilSettled } from './until';

/** A source of invoices, and an endpoint that takes them to the billing service. */
export interface BillingLine {
  stripe: Provider;
  endpointId: string;
  /** Sends the events in order, and waits until their deliveries have finished trying. */
  deliver: (...events: ProviderEvent[]) => Promise<void>;
}

export async function connectBilling(
  { people, consumer }: Stage,
  settings: Partial<RequestOf<'createEndpoint'>>,
): Promise<BillingLine> {
  const admin = people.admin.client;
  const stripe = await connectProvider(admin, {
    name: 'Stripe',
    owner: people.commander.email,
    ...INVOICE_SOURCE,
  });
  const endpoint = await admin.createEndpoint({
    name: 'billing',
    url: consumer.url,
    secret: consumer.secret,
    source_ids: [stripe.sourceId],
    transform: INVOICE_TRANSFORM,
    replay_policy: 'rebuild_safe',
    reports_outcomes: true,
    ...settings,
  });
  if (endpoint.status !== 'active')
    throw new Error(`The billing service failed its probe. ${endpoint.probe?.error ?? ''}`);
  return {
    stripe,
    endpointId: endpoint.id,
    async deliver(...events) {
      for (const event of events) {
        const status = await stripe.send(event);
        if (status !== 200) throw new Error(`Reprise answered a signed ${event.type} with ${status}.`);
      }
      await untilSettled(admin, endpoint.id);
    },
  };
}
