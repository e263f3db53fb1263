import { setTimeout as sleep } from 'node:timers/promises';
import type { DroppedReason } from '@/lib/domain/delivery/delivery';
import { type Claimed, newClaim } from '@/lib/server/ledger/queue/claims';
import { FIRST_ATTEMPTS, isTimed } from '@/lib/server/ledger/queue/tracks';
import type { ClaimedRow } from '@/lib/server/ledger/transitions/claim';
import { dropForDeletedEndpoint, dropForDisabledEndpoint } from '@/lib/server/ledger/transitions/drop';
import { releaseClaims } from '@/lib/server/ledger/transitions/release';
import { screenClaimed } from '@/lib/server/ledger/transitions/screen';
import type { CatalogEndpoint } from '@/lib/server/pipeline/catalog/entries';
import { wouldRoute } from '@/lib/server/pipeline/catalog/stored-routing';

import { Undecryptable } from '@/lib/server/platform/crypto/private-bytes';
import { transaction } from '@/lib/server/platform/database/database';
import { LARGE_BYTES, type Sharer } from '@/lib/server/platform/sharing/sharer';
import { decryptJob, isComplete, loadJob, type NoJob, rawBody } from './decrypt-job';
import type { Unsendable } from './drop-claimed';
import { EntityOrder } from './entity-order';
import type { Governor } from './governor';
import { Healing } from './healing';
import type { Job, Seat } from './job';
import { type Holding, JOB_BYTES } from './job-memory';
import type { LaneTools } from './lane-tools';
import { OwnClaims } from './own-claims';
import type { Track } from './track';
import { transformJob } from './transform-job';

const DROP_BATCH = 2000;
const BACK_OFF_MS = 100;
/** So many deliveries that go out together arrive in no order anyway. */
const CROWD = 32;

/** What a supply needs of the lane that it fills. */
export interface Supplied {
  readonly endpoint: CatalogEndpoint;
  readonly sharer: Sharer;
  readonly epoch: number;
  readonly typicalMs: number;
  readonly isAtLimit: boolean;
  /** Whether a job that has just become ready may still be sent. */
  wants: (track: Track) => boolean;
  /** None for live traffic. */
  governor: (trackId: string) => Governor | undefined;
  /** A job was dropped for a fault that the next ones may share. */
  onFault: (track: Track, reason: DroppedReason) => void;
  pump: () => void;
}

/** Nothing but our own time limits how fast it is sent to. */
const couldKeepUp = ({ rate_per_second, ordering, transport, transform }: CatalogEndpoint): boolean =>
  rate_per_second === null && ordering === 'none' && transport === 'push' && transform === null;

interface Held<Kind extends Claimed = Claimed> {
  job: Kind;
  holding: Holding;
}

/**
 * Moves one endpoint's deliveries between the queue and its lane's tracks. It sends nothing. A delivery comes by a claim,
 * or from intake through a seat; it is decrypted, screened if it is a run's, and transformed; then it is ready. Claiming
 * ahead saves a round trip for each, at the price that what is ready can go out of date. So whatever was claimed under
 * an earlier revision of the endpoint, or for a track that has closed, is given back.
 */
export class Supply {
  readonly claims = new OwnClaims();
  readonly order = new EntityOrder(this.claims);

  constructor(
    private readonly tools: LaneTools,
    private readonly lane: Supplied,
  ) {}

  /** How many more bytes the lane may take. */
  get room(): number {
    return this.tools.memory.roomFor(this.lane.sharer);
  }

  /** Keeps room for a delivery that intake stores already claimed. */
  seat(track: Track, claim: number, bytes: number): Seat {
    const { endpoint } = this.lane;
    const holding = this.hold(claim, bytes);
    track.incoming++;
    return {
      fill: (job) => {
        track.incoming--;
        if (job) this.take(track, { job, holding }, endpoint);
        else this.free(holding);
        this.lane.pump();
      },
    };
  }

  claim(track: Track, wanted: number): void {
    const { endpoint, epoch } = this.lane;
    const { services, claims, backpressure } = this.tools;
    const claim = newClaim();
    const max_bytes = Math.ceil(this.room / 2);
    const due_from = new Date(track.dueFrom);
    track.dueFrom = Infinity;
    this.claims.add(claim);
    if (this.lane.governor(track.id)?.rules?.stale === 'quarantine') this.order.guard(claim);
    this.fetch(track, async () => {
      const now = services.clock.now();
      const { rows, next_due_at, blocked } = await claims
        .add({
          endpoint_id: endpoint.id,
          epoch,
          revision: endpoint.revision,
          track: track.id,
          claim,
          due_from,
          due_by: isTimed(track.id) ? now : 'infinity',
          max_rows: Math.min(wanted, Math.ceil(max_bytes / JOB_BYTES)),
          max_bytes,
          is_ordered: endpoint.ordering !== 'none',
        })
        .then(async (result) => {
          await this.takeRows(track, await this.screen(track, result.rows), endpoint);
          return result;
        })
        .finally(() => this.claims.free(claim));
      if (next_due_at) track.noteDue(next_due_at.getTime());
      if (track.id === FIRST_ATTEMPTS && couldKeepUp(endpoint)) {
        backpressure.noteWaiting(this.lane, next_due_at && now.getTime() - next_due_at.getTime());
        if (!next_due_at && Math.min(rows.length, endpoint.max_concurrency) >= CROWD) track.noteCaughtUp();
      }
      if (rows.length + blocked === 0 && next_due_at && (next_due_at <= now || !isTimed(track.id))) {
        // Work is due and was refused, so this lane's endpoint or lease is out of date, or its line is changing.
        await Promise.all([
          services.catalog.refresh(),
          sleep(endpoint.ordering === 'none' ? BACK_OFF_MS : BACK_OFF_MS / 20),
        ]);
      }
    });
  }

  /** A disabled endpoint drops deliveries as they come due, and a deleted one drops them all. */
  drop(track: Track): void {
    const { db, clock } = this.tools.services;
    const { id, status } = this.lane.endpoint;
    this.fetch(track, async () => {
      const drop = status === 'deleted' ? dropForDeletedEndpoint : dropForDisabledEndpoint;
      const batch = { endpoint_id: id, track: track.id, limit: DROP_BATCH, now: clock.now() };
      const dropped = await this.tools.chores.take(this.lane.sharer, () =>
        transaction(db, (tx) => drop(tx, batch)),
      );
      if (dropped === DROP_BATCH) track.noteDue(0);
    });
  }

  /** While the consumer is down, what comes due on a track waits. */
  setWaiting(track: Track, healing: Healing): void {
    this.fetch(track, async () => {
      if (await healing.setWaiting(track.id)) track.noteDue(0);
    });
  }

  /** Puts a track's ready jobs back in the queue. */
  async giveBack(track: Track): Promise<void> {
    await this.release(track, track.ready.splice(0));
  }

  /** Puts these claimed jobs back in the queue. */
  async release(track: Track, held: Held[]): Promise<void> {
    if (held.length === 0) return;
    const jobs = held.map(({ job }) => job);
    await releaseClaims(this.tools.services.hot, jobs).catch((err: unknown) => this.warn(err));
    for (const { holding } of held) this.free(holding);
    track.noteDue(0);
    this.lane.pump();
  }

  free(holding: Holding): void {
    this.claims.free(holding.claim);
    this.tools.memory.free(holding);
  }

  private hold(claim: number, bytes: number): Holding {
    this.claims.add(claim);
    return this.tools.memory.hold(this.lane.sharer, claim, bytes);
  }

  /** Gives the rows that the track's run, if it has one, may still send. `loaded` is a lone row's job. */
  private async screen(track: Track, rows: ClaimedRow[], loaded?: Job): Promise<ClaimedRow[]> {
    const { services, chores } = this.tools;
    const governor = this.lane.governor(track.id);
    const rules = governor?.rules;
    if (!rules || rows.length === 0) return rows;
    try {
      const unrouted = rules.kind === 'backfill' ? rows.filter((row) => !this.isRouted(row, loaded)) : [];
      const ids = unrouted.map(({ delivery_id }) => delivery_id);
      const passed = await chores.take(this.lane.sharer, () => screenClaimed(services, rules, rows, ids));
      if (passed.length < rows.length) governor.wake?.();
      return passed;
    } catch (error) {
      await releaseClaims(services.hot, rows);
      throw error;
    }
  }

  /** One whose payload is not here passes: to be dropped for that, or asked about again when it is. */
  private isRouted(
    { event_id: id, source_id, type, sealed_request: sealed }: ClaimedRow,
    job?: Job,
  ): boolean {
    const payload = job ? { request: job.request } : sealed && { sealed };
    return (
      !payload || wouldRoute(this.tools.services, this.lane.endpoint, { id, source_id, type, ...payload })
    );
  }

  private fetch(track: Track, work: () => Promise<void>): void {
    track.fetching = true;
    track.dueAt = null;
    void work()
      // The next survey finds this track again.
      .catch((err: unknown) => this.warn(err))
      .finally(() => {
        track.fetching = false;
        this.lane.pump();
      });
  }

  /** In the order that they were claimed, so those behind a large one wait until it has been read. */
  private async takeRows(track: Track, rows: ClaimedRow[], endpoint: CatalogEndpoint): Promise<void> {
    const waiting = rows.map((job) => ({
      job,
      holding: this.hold(job.claim, job.sealed_request ? job.size : 0),
    }));
    for (const [index, held] of waiting.entries()) {
      // A few stored bytes of a frozen body can unpack to many.
      const isOverfull = index > 0 && held.job.sealed_body !== null && this.room < -LARGE_BYTES;
      if (isOverfull || !this.isWanted(track, endpoint)) return this.release(track, waiting.slice(index));
      let job: Job | NoJob | 'screened_out' | 'payload_unreadable';
      try {
        job = isComplete(held.job) ? this.decrypt(held) : await this.load(track, held, endpoint);
      } catch (err) {
        // Otherwise the database is away, or another process used a key that is newer than this one's keyring.
        if (!(err instanceof Undecryptable)) {
          await sleep(BACK_OFF_MS);
          await this.release(track, waiting.slice(index));
          throw err;
        }
        this.tools.services.log.error(
          { err, delivery_id: held.job.delivery_id },
          'A stored payload cannot be decrypted',
        );
        this.lane.onFault(track, (job = 'payload_unreadable'));
      }
      if (job === 'unwanted') return this.release(track, waiting.slice(index));
      if (job === 'screened_out') this.free(held.holding);
      else if (typeof job === 'string') this.dropHeld(held, job);
      else if (held.job.unfiltered && !this.isRouted(held.job, job)) this.dropHeld(held, 'no_longer_needed');
      else this.take(track, { job, holding: held.holding }, endpoint);
    }
  }

  private decrypt({ job: row, holding }: Held<ClaimedRow>): Job | NoJob {
    const job = decryptJob(this.tools.services.keyring, row);
    if (row.sealed_body && typeof job === 'object')
      this.tools.memory.charge(holding, job.frozen?.bytes.length ?? 0);
    return job;
  }

  /** The wait for room may be long, so a run's item is screened again after it. */
  private async load(
    track: Track,
    { job: row, holding }: Held<ClaimedRow>,
    endpoint: CatalogEndpoint,
  ): Promise<Job | NoJob | 'screened_out'> {
    this.lane.pump();
    const job = await loadJob(this.tools, row, holding, () => this.isWanted(track, endpoint));
    if (typeof job === 'string') return job;
    return (await this.screen(track, [row], job)).length > 0 ? job : 'screened_out';
  }

  private dropHeld({ job, holding }: Held, reason: Unsendable['reason']): void {
    void this.tools.drops
      .add({ job, reason })
      .catch((err: unknown) => this.warn(err))
      .finally(() => this.free(holding));
  }

  /** `endpoint` is what a job was claimed under. If that has changed since, the job goes back. */
  private isWanted(track: Track, endpoint: CatalogEndpoint): boolean {
    return this.lane.endpoint === endpoint && this.lane.wants(track);
  }

  private take(track: Track, held: Held<Job>, endpoint: CatalogEndpoint): void {
    const { job, holding } = held;
    if (!this.isWanted(track, endpoint)) return void this.release(track, [held]);
    if (job.frozen || endpoint.transform === null)
      return void track.ready.push({ job, holding, body: job.frozen ?? rawBody(job) });

    const isWanted = (): boolean => this.isWanted(track, endpoint);
    track.incoming++;
    void transformJob(this.tools, { endpoint, code: endpoint.transform, job, holding, isWanted })
      .catch((err: unknown) => this.warn(err))
      .then(async (body) => {
        track.incoming--;
        if (typeof body === 'object' && isWanted()) track.ready.push({ job, holding, body });
        else if (body !== 'dropped') await this.release(track, [held]);
        else {
          this.free(holding);
          this.lane.onFault(track, 'transform_error');
        }
        this.lane.pump();
      });
  }

  private warn(err: unknown): undefined {
    this.tools.services.log.warn(
      { err, endpoint_id: this.lane.endpoint.id },
      'The queue could not be read or written',
    );
  }
}
