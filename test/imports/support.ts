import Stripe from 'stripe';
import { expect, onTestFinished } from 'vitest';
import { type Client, everyItem, type RequestOf } from '@/lib/client';
import { startTestReprise, type TestReprise } from '../support/reprise';
import { GITHUB_SECRET, postAsGitHub, WHY } from '../support/scenarios';
import { GITHUB_TOKEN, REPO_HOOK, type Sent, startGitHub, startStripe, STRIPE_KEY } from './providers';

const STRIPE_SECRET = 'whsec_shared_with_stripe';

export const minutesAgo = (minutes: number) => new Date(Date.now() - minutes * 60_000);

interface Options {
  reprise?: TestReprise;
  source?: Partial<RequestOf<'createSource'>>;
  access?: Partial<RequestOf<'setHistoryAccess'>>;
  github?: Parameters<typeof startGitHub>[0];
}

export async function untilEnded(api: Client, { id }: { id: string }) {
  await expect
    .poll(async () => (await api.getComparison({ id })).finished_at, { timeout: 90_000 })
    .not.toBeNull();
  return api.getComparison({ id });
}

export async function findingsOf(api: Client, { id }: { id: string }) {
  const findings = [];
  for await (const finding of everyItem((page) => api.listFindings({ id, ...page }))) findings.push(finding);
  return findings.reverse();
}

/** A source whose history is at a server of the test's own. */
export async function withHistory(scheme: 'github' | 'stripe', options: Options = {}) {
  const reprise = options.reprise ?? (await startTestReprise());
  const api = reprise.owner;
  const isGitHub = scheme === 'github';
  const provider = await (isGitHub ? startGitHub(options.github) : startStripe());
  onTestFinished(provider.close);
  const secret = isGitHub ? GITHUB_SECRET : STRIPE_SECRET;
  const source = await api.createSource({ name: scheme, scheme, secret, ...options.source });
  const access = await api.setHistoryAccess({
    id: source.id,
    ...(isGitHub ? { token: GITHUB_TOKEN, hook: REPO_HOOK } : { token: STRIPE_KEY, event_types: ['*'] }),
    ...options.access,
    base_url: provider.url + (options.github?.root ?? ''),
  });

  /** The provider's own delivery. */
  async function deliver({ id, type, body }: Sent, signedWith = secret) {
    if (isGitHub)
      return (await postAsGitHub(source.url, body!, { id, event: type.split('.')[0], secret: signedWith }))
        .status;
    const signature = Stripe.webhooks.generateTestHeaderString({ payload: body!, secret: signedWith });
    return (await fetch(source.url, { method: 'POST', body, headers: { 'stripe-signature': signature } }))
      .status;
  }

  const start = (input: Partial<RequestOf<'startComparison'>> = {}) =>
    api.startComparison({ id: source.id, from: minutesAgo(1440).toISOString(), ...WHY, ...input });

  async function finish(started: { id: string }) {
    await reprise.jobs.run('advance-comparisons');
    return untilEnded(api, started);
  }

  return {
    reprise,
    api,
    provider,
    source,
    access,
    deliver,
    start,
    finish,
    compare: async (input?: Parameters<typeof start>[0]) => finish(await start(input)),
    importAll: async ({ id }: { id: string }, input: Partial<RequestOf<'importMissing'>> = {}) =>
      finish(await api.importMissing({ id, reason: WHY.reason, ...input })),
  };
}
