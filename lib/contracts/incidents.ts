import { z } from 'zod';
import { count, instant, openOrClosed, paging, reason, ticket } from './fields';
import { listRoute, route } from './route';

const incident = z.object({
  ticket: z.string(),
  status: openOrClosed,
  legal_hold: z.boolean(),
  tenants: z.array(z.string()),
  opened_by: z.string().nullable().describe('Null when the incident reaches beyond your tenants.'),
  created_at: instant,
  closed_at: instant.nullable(),
  reason: z.string().nullable().describe('That of its first selection.'),
  selections: count,
  runs: count,
  unfinished_runs: count,
  counts: z
    .object({ selected: count, enqueued: count, applied: count, quarantined: count })
    .describe('Summed over its runs.'),
});
export type Incident = z.input<typeof incident>;

const timelineEntry = z.object({
  at: instant,
  action: z.string().describe("An audit entry's action, `outage.began` or `outage.ended`."),
  summary: z.string(),
  actor: z.string().nullable(),
  target: z.string().nullable(),
  reason: z.string().nullable().describe("The reason given, a note's text or a hold's cause."),
  refused: z.boolean().describe('Only an auditor is shown refusals.'),
});
export type TimelineEntry = z.input<typeof timelineEntry>;

const byTicket = z.strictObject({ ticket });
const change = { method: 'POST', input: byTicket.extend({ reason }), output: incident } as const;
const withOptionalReason = byTicket.extend({ reason: reason.optional() });

export const incidentsRoutes = {
  listIncidents: listRoute({
    path: '/incidents',
    summary: 'List incidents',
    permission: 'metadata.read',
    input: z.strictObject({ status: openOrClosed.optional(), legal_hold: z.boolean().optional(), ...paging }),
    item: incident,
  }),
  getIncident: route({
    method: 'GET',
    path: '/incidents/{ticket}',
    summary: 'Get an incident with its timeline',
    permission: 'metadata.read',
    input: byTicket.extend({
      limit: paging.limit.unwrap().default(200),
      cursor: paging.cursor.describe("An answer's `earlier_cursor`."),
    }),
    output: incident.extend({
      timeline: z.array(timelineEntry).describe('The latest entries, oldest first.'),
      earlier_cursor: z.string().nullable(),
    }),
  }),
  addIncidentNote: route({
    ...change,
    path: '/incidents/{ticket}/notes',
    summary: 'Add a note to the timeline. It can never be changed or removed',
    permission: 'recovery.operate',
    action: 'incident.noted',
    status: 201,
    input: byTicket.extend({ text: reason }),
  }),
  closeIncident: route({
    ...change,
    path: '/incidents/{ticket}/close',
    summary: 'Close an incident whose runs have finished. The retention of its evidence counts from then',
    permission: 'recovery.operate',
    action: 'incident.closed',
    input: withOptionalReason,
  }),
  reopenIncident: route({
    ...change,
    path: '/incidents/{ticket}/reopen',
    summary: 'Reopen an incident',
    permission: 'recovery.operate',
    action: 'incident.reopened',
    input: withOptionalReason,
  }),
  placeLegalHold: route({
    ...change,
    path: '/incidents/{ticket}/hold',
    summary: "Keep an incident's records and payloads past their time, and block their erasure",
    permission: 'policy.manage',
    action: 'incident.hold_placed',
  }),
  liftLegalHold: route({
    ...change,
    path: '/incidents/{ticket}/lift-hold',
    summary: 'Lift a legal hold',
    permission: 'policy.manage',
    action: 'incident.hold_lifted',
  }),
};
