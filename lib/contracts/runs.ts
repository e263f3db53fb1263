import { z } from 'zod';
import { ENDPOINT_STATUSES } from '@/lib/domain/delivery/endpoint';
import {
  AUTHORIZATIONS,
  DEFAULT_CANARY,
  HOLD_CAUSES,
  RECOVERY_KINDS,
  RUN_STATUSES,
} from '@/lib/domain/recovery/recovery';
import { count, digest, expected, id, instant, paging, rate, reason, ticket } from './fields';
import { fileRoute, listRoute, route } from './route';
import { ordering } from './selections';

const runCounts = z.object({
  selected: count,
  enqueued: count,
  applied: count,
  quarantined: count,
  attempted: count,
  accepted: count.describe('Got a 2xx.'),
  exhausted: count.describe('Spent their budget.'),
  skipped: count,
  cancelled: count,
  duplicate: count,
  stale: count,
  rejected: count.describe("The consumer's word."),
  unreported: count,
});

/** The breaker can be tuned but not turned off, so a rate stays below 1. */
const breaker = z.strictObject({
  max_error_rate: z
    .number()
    .min(0)
    .max(0.99)
    .describe('The share of errors and rejections that holds the run; 0.2 by default.'),
  max_duplicate_rate: z
    .number()
    .min(0)
    .max(0.99)
    .describe('The share of `duplicate` outcomes that holds it; 0.5 by default.'),
  max_latency_ms: z
    .number()
    .int()
    .min(1)
    .max(60_000)
    .describe('The p95 latency that holds it; 5,000 by default.'),
});

export const gauges = z.object({
  rate_per_second: z.number().describe('The pace that it is set to now.'),
  sent_per_second: z.number(),
  results: count.describe("How many results the breaker's window holds."),
  error_rate: z.number(),
  duplicate_rate: z.number(),
  p95_latency_ms: z.number(),
});
export type Gauges = z.output<typeof gauges>;

const progress = z.object({
  status: z.enum(RUN_STATUSES),
  pause_reason: z.string().nullable(),
  counts: runCounts,
  remaining: count.describe('Items that are not final yet.'),
});

const runEndpoint = progress.extend({
  endpoint_id: id('ep'),
  name: z.string(),
  url: z.string(),
  transform_version: count,
  endpoint_status: z.enum([...ENDPOINT_STATUSES, 'deleted']),
  hold_cause: z.enum(HOLD_CAUSES).nullable(),
  failed_canaries: count.describe('How many items a redraw would quarantine now.'),
  canary_awaits: z
    .enum(['outcomes', 'confirmation'])
    .nullable()
    .describe('What an accepted canary still needs. A person may confirm in place of either.'),
  waits_for: id('dlv')
    .nullable()
    .describe(
      'At an ordered endpoint: a delivery outside the run that has failed for good, and that items wait behind.',
    ),
  change: z
    .object({
      url: z.string(),
      url_changed: z.boolean().describe('Also when the change is in a part that is masked for the caller.'),
      transform_version: count,
      revision: z.string(),
    })
    .nullable()
    .describe('What the endpoint has become since the approval, until an approver accepts it.'),
  reports_outcomes: z.boolean().describe('Whether the endpoint is set to report outcomes.'),
  gauges: gauges.nullable(),
});
export type RunEndpoint = z.input<typeof runEndpoint>;

const signOff = z.object({ by: z.string(), at: instant, comment: z.string() });

export const run = progress.extend({
  id: id('run'),
  selection_id: id('sel'),
  kind: z.enum(RECOVERY_KINDS),
  incident: z.string(),
  reason: z.string(),
  digest,
  ordering,
  authorization: z.enum(AUTHORIZATIONS).describe('The rule that let it through.'),
  requested_by: z.string(),
  approved_by: z.string().nullable(),
  executed_by: z.string(),
  rate_per_second: z.number(),
  max_rate_per_second: z.number().nullable(),
  canary: count,
  breaker,
  paused_by_person: z.boolean().describe('A run also reads as `paused` when all that is left of it is held.'),
  drain: z.enum(['finish', 'revert']).nullable(),
  gaps: z.array(z.string()).describe('Why selected, enqueued and applied differ, in words.'),
  endpoints: z.array(runEndpoint),
  review: signOff.nullable().describe("An approver's review of break-glass."),
  reconciliation: signOff.nullable().describe('Who reconciled the entities of an unordered run.'),
  started_at: instant,
  finished_at: instant.nullable(),
});
export type Run = z.input<typeof run>;

const tuning = z
  .object({
    rate_per_second: rate.describe(
      'For each endpoint; 25 by default. Setting it without a maximum fixes the rate there.',
    ),
    max_rate_per_second: rate
      .nullable()
      .describe('The run speeds up towards this, and backs off at an error or a slow answer.'),
    breaker: breaker
      .partial()
      .describe('Judged over the last 50 results, once there are 20. It cannot be turned off.'),
  })
  .partial();
const byId = z.strictObject({ id: id('run') });
const withReason = byId.extend({ reason: reason.optional() });
const oneOrAllEndpoints = {
  endpoint_id: id('ep').optional().describe('Every endpoint of the run by default.'),
};

const commanders = { method: 'POST', permission: 'recovery.operate', output: run } as const;
const approvers = { ...commanders, permission: 'recovery.approve' } as const;

export const runRoutes = {
  listRuns: listRoute({
    path: '/runs',
    summary: 'List runs',
    permission: 'metadata.read',
    input: z.strictObject({
      incident: ticket.optional(),
      finished: z.boolean().optional(),
      by_customers: z
        .boolean()
        .default(false)
        .describe("Customers' own recoveries, which are otherwise left out."),
      awaiting_review: z.literal('true').optional().describe('Break-glass runs that nobody has reviewed.'),
      ...paging,
    }),
    item: run,
  }),
  startRun: route({
    ...commanders,
    path: '/runs',
    summary: 'Execute a selection; asking again gives the same run',
    action: 'run.started',
    status: 201,
    input: z.strictObject({
      selection_id: id('sel'),
      require_digest: digest.describe("The selection's digest. Any other is refused."),
      ...tuning.shape,
      canary: z
        .number()
        .int()
        .min(1)
        .max(100)
        .default(DEFAULT_CANARY)
        .describe('How many must be accepted at each endpoint before the rest start.'),
      break_glass: z
        .boolean()
        .default(false)
        .describe(
          "Start without approval, if the policy allows it. It alerts at once, and awaits an approver's review.",
        ),
    }),
  }),
  getRun: route({
    method: 'GET',
    path: '/runs/{id}',
    summary: 'Get a run with its counts',
    permission: 'metadata.read',
    input: byId,
    output: run,
  }),
  tuneRun: route({
    ...commanders,
    method: 'PATCH',
    path: '/runs/{id}',
    summary: "Change a run's rate or breaker",
    action: 'run.tuned',
    input: withReason.extend({ ...tuning.shape, expected }),
  }),
  pauseRun: route({
    ...commanders,
    path: '/runs/{id}/pause',
    summary: "Stop everything of the run's, retries included",
    action: 'run.paused',
    input: withReason,
  }),
  resumeRun: route({
    ...commanders,
    path: '/runs/{id}/resume',
    summary: "End a pause, and the holds whose cause is gone. With an endpoint, end only that one's hold",
    action: 'run.resumed',
    input: withReason.extend({
      ...oneOrAllEndpoints,
      pause_reason: z
        .string()
        .max(5000)
        .optional()
        .describe('The pause that you saw. If another has taken its place, nothing is changed.'),
    }),
  }),
  cancelRun: route({
    ...commanders,
    path: '/runs/{id}/cancel',
    summary: 'Cancel a run: `finish` lets enqueued items go on with their retries, `revert` puts them back',
    action: 'run.cancelled',
    input: withReason.extend({ drain: z.enum(['finish', 'revert']) }),
  }),
  confirmCanary: route({
    ...commanders,
    path: '/runs/{id}/confirm',
    summary: 'Confirm that the accepted canary changed the data, so that the rest may start',
    action: 'run.canary_confirmed',
    input: byId.extend({ reason, ...oneOrAllEndpoints }),
  }),
  redrawCanary: route({
    ...commanders,
    path: '/runs/{id}/redraw',
    summary: 'Quarantine the canary items that failed, and draw others',
    action: 'run.canary_redrawn',
    input: withReason.extend({
      ...oneOrAllEndpoints,
      max_count: count
        .optional()
        .describe('The `failed_canaries` that you saw. If more have failed, nothing is changed.'),
    }),
  }),
  acceptEndpointChange: route({
    ...approvers,
    path: '/runs/{id}/accept-change',
    summary: "Accept an endpoint's new URL or transform, quoting the change's revision",
    action: 'run.change_accepted',
    input: withReason.extend({ endpoint_id: id('ep'), revision: z.string().max(100) }),
  }),
  reviewRun: route({
    ...approvers,
    path: '/runs/{id}/review',
    summary: "Review someone else's use of break-glass",
    action: 'run.reviewed',
    input: byId.extend({ comment: reason }),
  }),
  listRunEntities: listRoute({
    path: '/runs/{id}/entities',
    summary: 'List the entities that a run touched, for the consumer to reconcile',
    permission: 'metadata.read',
    input: byId.extend(paging),
    item: z.object({ endpoint_id: id('ep'), entity_key: z.string(), deliveries: count }),
  }),
  exportRunEntities: fileRoute({
    path: '/runs/{id}/entities/export',
    summary: 'Download all the entities that a run touched, as CSV',
    permission: 'metadata.read',
    input: byId,
  }),
  reconcileRun: route({
    ...commanders,
    path: '/runs/{id}/reconcile',
    summary: 'Record that the entities of an unordered run have been reconciled',
    action: 'run.reconciled',
    input: byId.extend({ comment: reason }),
  }),
};
