import type { PulledDelivery } from '@/lib/contracts/pulling';
import { Pickup, type Pull } from '@/lib/server/pipeline/transports/pickup';
import { DROPPED_REASON_TEXT, type DroppedReason } from '@/lib/domain/delivery/delivery';
import { Concurrency } from '@/lib/domain/delivery/concurrency';
import type { EndpointLimit } from '@/lib/domain/delivery/endpoint';
import { Pacer } from '@/lib/domain/delivery/pacer';
import type { OwnLease } from '@/lib/server/ledger/queue/acquire-leases';
import { BACKLOG, FIRST_ATTEMPTS, RETRIES, runOfTrack, TRIALS } from '@/lib/server/ledger/queue/tracks';
import type { CatalogEndpoint } from '@/lib/server/pipeline/catalog/entries';
import { LARGE_BYTES, type Sharer } from '@/lib/server/platform/sharing/sharer';
import { attempt, type Attempted } from './attempt';
import { CatchUp } from './catch-up';
import type { Govern, Governor } from './governor';
import { Healing } from './healing';
import type { Seat } from './job';
import { JOB_BYTES } from './job-memory';
import { LargeTurn } from './large-turn';
import { LineWatch } from './line-watch';
import type { LaneTools } from './lane-tools';
import { Supply } from './supply';
import { type ReadyJob, Track } from './track';

/** How far ahead a lane claims, in time at the pace that it sends. */
const LOOK_AHEAD_MS = 400;
const MAX_AHEAD = 1000;
/** Retries, the backlog and runs get at most this share of the concurrency, so that they never crowd out first attempts. */
const BACKGROUND_SHARE = 0.75;
const LATENESS_MS = 20;
const IDLE_MS = 60_000;
/** A first attempt that has waited this long is not just part of a burst. */
const HELD_BACK_MS = 2000;
/** How much earlier than its predecessor the next of a line has usually arrived, at most. */
const OUT_OF_ORDER_MS = 10_000;

const isWaiting = ({ ready, dueAt }: Track): boolean => ready.length > 0 || dueAt !== null;

/** Everything that one worker sends to one endpoint that it has leased. A slow endpoint fills only its own lane. */
export class Lane {
  readonly epoch: number;
  readonly sharer: Sharer;
  readonly supply: Supply;
  readonly healing: Healing;
  readonly pickup: Pickup;
  /** How long an attempt takes. */
  typicalMs: number;
  private readonly first = new Track(FIRST_ATTEMPTS);
  private readonly background = new Map([[RETRIES, new Track(RETRIES)]]);
  private readonly governors = new Map<string, Governor>();
  private readonly pacer: Pacer;
  private readonly concurrency: Concurrency;
  private readonly lineWatch: LineWatch;
  private readonly largeTurn: LargeTurn;

  private inFlight = 0;
  private backgroundInFlight = 0;
  private lastStart = performance.now();
  /** Attempts that were answered 410 and have not disabled the endpoint yet. */
  private goneAnswers = 0;
  private closed = false;

  private standsStill = false;
  private alarm: { at: number; timer: NodeJS.Timeout } | null = null;

  constructor(
    private readonly tools: LaneTools,
    private readonly govern: Govern,
    public endpoint: CatalogEndpoint,
    lease: OwnLease,
  ) {
    this.epoch = lease.epoch;
    this.sharer = { tenant: endpoint.tenant, owner: endpoint.id };
    this.pickup = new Pickup(tools.receipts);
    this.supply = new Supply(tools, this);
    this.healing = new Healing(tools, this, lease);
    this.lineWatch = new LineWatch(tools.services, this);
    this.largeTurn = new LargeTurn(tools.largeStarts, this.sharer, () => this.pump());
    this.concurrency = new Concurrency(endpoint, performance.now());
    this.typicalMs = LOOK_AHEAD_MS;

    // The previous owner may have sent a moment ago.
    const rate = endpoint.rate_per_second ?? Infinity;
    this.pacer = new Pacer(rate, LATENESS_MS, performance.now() - Math.max(0, 1000 / rate - 1000));
  }

  get isIdle(): boolean {
    const now = performance.now();
    if (this.endpoint.status === 'unreadable') return this.supply.claims.isEmpty;
    return (
      this.supply.claims.isEmpty &&
      ![...this.governors.keys()].some(runOfTrack) &&
      !((this.healing.isDown || this.lineWatch.isWatching) && this.endpoint.status === 'active') &&
      now - this.lastStart > IDLE_MS &&
      this.pacer.waitMs(now) <= 0
    );
  }

  /** Whether a run or a catch-up is under way, whose pace a new owner would have to find again. */
  get isGoverned(): boolean {
    return this.governors.size > 0;
  }

  /** A lane that stands still gives back what is ready and takes nothing new, so that it can move to another worker. */
  standStill(standsStill: boolean): void {
    this.standsStill = standsStill;
    if (!this.closed) this.update(this.endpoint);
  }

  get isAtLimit(): boolean {
    return this.inFlight >= this.limit;
  }

  get heldBackBy(): EndpointLimit | null {
    const receivedAt = this.first.ready[0]?.job.event.received_at.getTime();
    if (!receivedAt || this.tools.services.clock.now().getTime() - receivedAt < HELD_BACK_MS) return null;
    if (this.inFlight >= this.endpoint.max_concurrency) return 'max_concurrency';
    return this.pacer.waitMs(performance.now()) > 0 ? 'rate_per_second' : null;
  }

  /** How many may be in flight now. A consumer that pulls says itself how many it can take. */
  private get limit(): number {
    return this.endpoint.transport === 'pull' ? this.endpoint.max_concurrency : this.concurrency.limit;
  }

  private get isBackgroundAtLimit(): boolean {
    return this.backgroundInFlight >= Math.max(1, Math.floor(this.limit * BACKGROUND_SHARE));
  }

  get isAttended(): boolean {
    return this.endpoint.transport === 'push' || this.pickup.isAttended;
  }

  pull(pull: Pull, left?: AbortSignal): Promise<PulledDelivery[]> {
    if (this.closed) return Promise.resolve([]);
    this.lastStart = performance.now();
    // Another process may have stored some a moment ago, and its signal be on its way.
    if (pull.waitMs === 0) this.first.noteDue(this.tools.services.clock.now().getTime() - OUT_OF_ORDER_MS);
    return this.pickup.wait(pull, left, () => this.pump());
  }

  update(endpoint: CatalogEndpoint): void {
    this.endpoint = this.concurrency.bounds = endpoint;

    if (endpoint.transport !== 'pull' || endpoint.status === 'deleted') this.pickup.answerAll();
    this.pacer.ratePerSecond = endpoint.rate_per_second ?? Infinity;
    for (const track of this.tracks()) void this.supply.giveBack(track);
    for (const governor of this.governors.values()) governor.wake?.();
    this.healing.noteChange();
    this.pump();
  }

  /** The queue has work on this track. A run's track, and the backlog, come with their governor. */
  noteWork(trackId: string, dueAt: number | null): void {
    let track = trackId === FIRST_ATTEMPTS ? this.first : this.background.get(trackId);
    if (!track) {
      this.background.set(trackId, (track = new Track(trackId)));
      if (trackId === BACKLOG) this.governors.set(trackId, new CatchUp(this, track, this.healing));
      if (runOfTrack(trackId)) this.governors.set(trackId, this.govern(this.tools, this, track));
    }
    if (dueAt !== null) track.noteDue(dueAt);
    this.pump();
  }

  governor(runId: string): Governor | undefined {
    return this.governors.get(runId);
  }

  endTrack(track: Track): void {
    const { id } = track;
    if (this.background.get(id) !== track) return;
    this.governors.delete(id);
    this.background.delete(id);
  }

  giveBack(track: Track): Promise<void> {
    return this.supply.giveBack(track);
  }

  reserve(revision: number, claim: number, bytes: number): Seat | null {
    const { first } = this;
    const isNext = revision === this.endpoint.revision && first.isClear;
    const hasRoom = first.onHand < this.capacity(first) && bytes + JOB_BYTES <= this.supply.room;
    return isNext && hasRoom && this.wants(first) ? this.supply.seat(first, claim, bytes) : null;
  }

  wants(track: Track): boolean {
    if (this.closed || this.standsStill || this.endpoint.status !== 'active' || !this.isAttended)
      return false;
    return this.governors.get(track.id)?.isOpen ?? (track.id === TRIALS || !this.healing.makesWait);
  }

  /** The backlog's track ends too, so that the next catch-up starts low. */
  onDown(): void {
    for (const track of this.tracks()) {
      if (!runOfTrack(track.id)) void this.supply.giveBack(track);
      if (track.id === BACKLOG) this.endTrack(track);
    }
  }

  onFault(track: Track, reason: DroppedReason): void {
    this.governors.get(track.id)?.noteFault?.(DROPPED_REASON_TEXT[reason]);
  }

  /** How many jobs of a track to hold ready. */
  capacity(track: Track): number {
    const rate = Math.min(this.pacer.ratePerSecond, this.governors.get(track.id)?.rate ?? Infinity);
    const ahead = this.limit * Math.max(1, LOOK_AHEAD_MS / this.typicalMs);
    return Math.ceil(Math.min(ahead, (rate * LOOK_AHEAD_MS) / 1000, MAX_AHEAD));
  }

  /** Does whatever can be done now. Anything that may have changed that calls it. */
  pump(): void {
    if (this.closed || !this.tools.hasLeases()) return;
    if (this.endpoint.status === 'active' && this.goneAnswers === 0) this.startReady();
    const now = this.tools.services.clock.now().getTime();
    this.refill(this.first, now);
    for (const track of this.background.values()) this.refill(track, now);
    if (this.endpoint.transport === 'pull') this.tendPickup();
    if (this.endpoint.status !== 'active') return;
    this.healing.tend(now);
    this.lineWatch.tend(now);
  }

  /** Starts nothing more and gives back what is ready. Attempts in flight still finish and settle. */
  async close(): Promise<void> {
    this.closed = true;
    this.pickup.answerAll();
    clearTimeout(this.alarm?.timer);
    const stopped = [...this.governors.values()].map((governor) => governor.stop?.() ?? Promise.resolve());
    await Promise.all([...stopped, ...this.tracks().map((track) => this.supply.giveBack(track))]);
  }

  private tracks(): Track[] {
    return [this.first, ...this.background.values()];
  }

  private tendPickup(): void {
    const tracks = this.tracks();
    if (!this.pickup.isAttended) for (const track of tracks) void this.supply.giveBack(track);
    else if (
      !this.largeTurn.isAwaited &&
      tracks.every(({ fetching, incoming }) => !fetching && incoming === 0)
    )
      this.pickup.noteQuiet();
  }

  private refill(track: Track, now: number): void {
    if (track.fetching) return;
    const { status } = this.endpoint;
    const governor = this.governors.get(track.id);
    const dropping = status === 'deleted' || (status === 'disabled' && !runOfTrack(track.id));
    const isWanted = this.wants(track);
    const waiting = !isWanted && !governor && status === 'active' && this.healing.setsWaiting;
    if (!dropping && !waiting && !isWanted) return;
    const isDue = track.dueAt !== null && (track.dueAt <= now || status === 'deleted');
    if (track.dueAt !== null && !isDue) this.pumpIn(track.dueAt - now);
    if (dropping) return isDue ? this.supply.drop(track) : undefined;
    if (waiting) return isDue ? this.supply.setWaiting(track, this.healing) : undefined;
    if (!isDue && !governor) return;

    const capacity = this.capacity(track);
    if (track.onHand > capacity / 2 || this.supply.room <= 0) return;
    if (isDue) this.supply.claim(track, capacity - track.onHand);
    else governor?.noteRoom();
  }

  private startReady(): void {
    while (!this.isAtLimit && !this.tools.settler.isBehind) {
      if (this.endpoint.transport === 'pull' && !this.pickup.hasPuller) return;
      const now = performance.now();
      const track = this.first.ready.length > 0 ? this.first : this.nextInBackground(now);
      if (!track) return;
      const waitMs = this.pacer.waitMs(now);
      if (waitMs > 0) return this.pumpIn(waitMs);
      if ((track.ready[0]?.body.bytes.length ?? 0) >= LARGE_BYTES && !this.largeTurn.take()) return;
      const ready = track.ready.shift();
      if (!ready || this.supply.order.defers(ready.job, () => void this.supply.release(track, [ready])))
        continue;
      this.pacer.noteStart(now);
      this.lastStart = now;
      this.send(track, ready, now);
    }
  }

  /** Retries, the backlog and runs take turns. */
  private nextInBackground(now: number): Track | null {
    if (this.isBackgroundAtLimit) return null;
    for (const track of this.background.values()) {
      if (track.ready.length === 0 || !this.wants(track)) continue;
      const waitMs = this.governors.get(track.id)?.waitMs(now) ?? 0;
      if (waitMs > 0) {
        this.pumpIn(waitMs);
        continue;
      }
      this.background.delete(track.id);
      this.background.set(track.id, track);
      return track;
    }
    return null;
  }

  /** Keeps only the holding while the result waits to be written, so that the request can be collected. */
  private send(track: Track, ready: ReadyJob, startedAt: number): void {
    const { services, settler } = this.tools;
    const { holding } = ready;
    const { delivery_id } = ready.job;
    const receivedAt = ready.job.event.received_at.getTime();
    const isOrdered = this.endpoint.ordering !== 'none';
    const governor = this.governors.get(track.id);
    const inBackground = Number(track !== this.first);
    const endFlight = this.supply.order.noteStart(ready.job);
    let gone = 0;
    let noteStored: (() => void) | undefined;
    const transport =
      this.endpoint.transport === 'push'
        ? services.sender
        : this.pickup.transport(this.endpoint.id, new Promise<void>((stored) => (noteStored = stored)));
    governor?.noteStart(startedAt);
    this.healing.noteStart();
    if (!inBackground) this.tools.backpressure.noteStart(this.endpoint.id);
    this.inFlight++;
    this.backgroundInFlight += inBackground;
    this.concurrency.noteStart(this.isAtLimit || this.isBackgroundAtLimit);

    const land = (): void => {
      this.inFlight--;
      this.backgroundInFlight -= inBackground;
    };
    const settle = (attempted: Attempted): Promise<void> => {
      land();
      const { duration_ms, next_due_at, next_track } = attempted.settlement;
      this.typicalMs += (duration_ms + 1 - this.typicalMs) / 4;
      this.goneAnswers += gone = Number(attempted.exchange.verdict === 'gone');
      this.concurrency.noteResult(attempted.exchange, startedAt, performance.now());
      governor?.noteResult(attempted, startedAt);

      const settled = settler.add(attempted);
      this.healing.noteResult(attempted, settled);
      if (isOrdered) this.lineWatch.noteResult(attempted);
      this.pump();
      if (!next_due_at)
        return isOrdered ? settled.then(() => this.noteNextInLine(track, receivedAt)) : settled;
      return settled.then(() => this.background.get(next_track)?.noteDue(next_due_at.getTime()));
    };
    const end = (): void => {
      this.goneAnswers -= gone;
      noteStored?.();
      endFlight?.();
      this.supply.free(holding);
      this.healing.noteSettled();
      governor?.noteSettled?.();
      // With many quiet endpoints, a timer for each result would be most of a lane's work.
      if (this.governors.size > 0 || this.tracks().some(isWaiting)) this.pumpIn(0);
    };
    // A worker that was frozen before it could write must not send what a new owner has since gone past.
    const mayLeave = isOrdered || runOfTrack(track.id) ? this.tools.hasLeases : undefined;
    attempt(services, this.endpoint, ready, transport, mayLeave)
      .then(settle, (err: unknown) => {
        land();
        throw err;
      })
      .then(end, (err: unknown) => {
        services.log.error({ err, delivery_id }, 'An attempt was not logged; it will count as interrupted');
        end();
      });
  }

  /** A delivery has ended, so the next of its line may have been unblocked. If that is elsewhere, a survey finds it. */
  private noteNextInLine(track: Track, receivedAt: number): void {
    for (const next of [this.first, this.governors.has(track.id) ? track : this.background.get(BACKLOG)])
      next?.noteDue(receivedAt - OUT_OF_ORDER_MS);
  }

  private pumpIn(waitMs: number): void {
    // The worker's tick pumps every lane, so a long wait needs no timer.
    if (waitMs > 2000 || this.closed) return;
    const at = performance.now() + waitMs;
    if (this.alarm && this.alarm.at <= at + 1) return;
    clearTimeout(this.alarm?.timer);
    const timer = setTimeout(() => {
      this.alarm = null;
      this.pump();
    }, Math.ceil(waitMs));
    this.alarm = { at, timer };
  }
}
