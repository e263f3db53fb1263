import { liveDeliveryId, newEventId, toPublicId } from '@/lib/domain/ids';
import { INSTALLATION, isOneTenant } from '@/lib/domain/outage/alerts';
import { sha256 } from '@/lib/server/platform/crypto/digests';
import type { Config } from '@/lib/server/platform/runtime/config';
import { AccessTokens } from './access-tokens';
import type { AddressGuard } from './address-guard';
import { BlockedAddress } from './address-rules';
import { buildRequest, type Parcel } from './build-request';
import type { Destination } from './destination';
import { Egress } from './egress';
import { bareHost } from './egress-proxy';
import { type Exchange, exchange } from './exchange';
import { withoutSecret, withRoutingKey } from './secrets-in-transit';
import { SpareCore } from './spare-core';

export type { Parcel };

/** The tenants that an admin has opened private networks to. */
export interface OpenedTenants {
  /** From memory, for deliveries. */
  isOpened: (tenant: string) => boolean;
  /** From the database, for a request that may directly follow the change. */
  readIsOpened: (tenant: string) => Promise<boolean>;
}

/** Signs, guards and sends: for the worker and the probe alike. Whatever else goes out takes a guard's agent. */
export class Sender {
  readonly egress: Egress;
  private readonly tokens = new AccessTokens();
  private readonly spareCore: SpareCore | null;

  constructor(
    private readonly config: Config,
    private readonly opened: OpenedTenants,
    wantsSpareCore: (() => boolean) | null,
  ) {
    this.egress = new Egress(config);
    this.spareCore = wantsSpareCore && new SpareCore(config, wantsSpareCore);
  }

  send(
    destination: Destination,
    parcel: Parcel,
    now: Date,
    guard = this.guardFor(destination.tenant),
  ): Promise<Exchange> {
    const { routingKey } = destination;
    if (routingKey === null) return this.post(guard, destination, parcel, now);
    const body = withRoutingKey(parcel.message.body, routingKey);
    const keyed = { ...parcel, message: { ...parcel.message, body }, bodySha256: sha256(body) };
    return this.post(guard, destination, keyed, now).then((answer) => withoutSecret(answer, routingKey));
  }

  private post(guard: AddressGuard, destination: Destination, parcel: Parcel, now: Date): Promise<Exchange> {
    const { tls, tokenSource: source } = destination;
    const request = buildRequest(destination, parcel, now);
    const agent = guard.agentFor(tls);
    const spareCore = tls || request.mayLeave ? null : this.spareCore;
    let answer = source
      ? this.tokens.exchange({ guard, source, now }, agent, request)
      : (spareCore?.exchange(guard === this.egress.internal, request) ?? exchange(agent, request));
    if (request.body !== parcel.message.body)
      answer = answer.then((one) => destination.signingAt(now).secrets.reduce(withoutSecret, one));
    // What is gone at one event's sub-path says nothing of the endpoint.
    if (request.url.pathname !== destination.url.pathname)
      answer = answer.then((one) => (one.verdict === 'gone' ? { ...one, verdict: 'try_again' } : one));
    return answer;
  }

  async probe(destination: Destination, now: Date): Promise<Exchange> {
    const id = newEventId(now);
    const message = destination.signingAt(now).signer.probe(toPublicId('evt', id), destination.url.href, now);
    const facts = {
      event_id: message.id,
      delivery_id: toPublicId('dlv', liveDeliveryId(id, 1)),
      type: 'reprise.probe',
      attempt: 1,
      provenance: 'live',
      entity_key: null,
      sequence: null,
      occurred_at: null,
    };
    return this.send(
      destination,
      { message, bodySha256: sha256(message.body), contentEncoding: null, facts },
      now,
      await this.presentGuardFor(destination.tenant),
    );
  }

  /** Why this tenant may not use this URL, or null. A name that does not resolve yet is not refused. */
  async whyBlocked(url: URL, tenant: string): Promise<string | null> {
    const guard = await this.presentGuardFor(tenant);
    try {
      await guard.allowedAddresses(bareHost(url));
      return null;
    } catch (error) {
      if (!(error instanceof BlockedAddress)) return null;
      return isOneTenant(tenant) || guard === this.egress.internal
        ? error.message
        : `${bareHost(url)} is not a public address, which a channel for several tenants needs. Add a channel for each tenant, or one for all.`;
    }
  }

  guardFor(tenant: string): AddressGuard {
    return this.isInternal(tenant) || this.opened.isOpened(tenant)
      ? this.egress.internal
      : this.egress.customers;
  }

  private async presentGuardFor(tenant: string): Promise<AddressGuard> {
    return this.isInternal(tenant) || (await this.opened.readIsOpened(tenant))
      ? this.egress.internal
      : this.egress.customers;
  }

  private isInternal(tenant: string): boolean {
    const { internalTenants } = this.config;
    return internalTenants === 'all' || tenant === INSTALLATION || internalTenants.includes(tenant);
  }

  async close(): Promise<void> {
    await Promise.all([this.egress.close(), this.spareCore?.close()]);
  }
}
