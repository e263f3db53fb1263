import { z } from 'zod';
import {
  count,
  dottedPath,
  email,
  fieldName,
  id,
  instant,
  name,
  paging,
  reason,
  secret,
  tenant,
  text,
  ticket,
} from './fields';
import { listRoute, route } from './route';
import { hmacSettings, scheme, secretOverlap } from './signing';

const envelopePaths = z.object({
  id_path: dottedPath.nullable(),
  type_path: dottedPath.nullable(),
  entity_path: dottedPath.nullable(),
  sequence_path: dottedPath.nullable(),
  occurred_at_path: dottedPath.nullable(),
});

export const searchFields = z
  .record(fieldName, dottedPath)
  .refine((fields) => Object.keys(fields).length <= 10, 'must be at most 10 fields');

const privacy = {
  redaction_paths: z
    .array(dottedPath)
    .max(100)
    .describe('Masked in the viewer and never indexed. `*` stands for any key or index.'),
  search_fields: searchFields.describe(
    'Name → path. Their values can be searched for, through keyed hashes.',
  ),
};

const refusals = z.object({
  kind: z.enum(['expired', 'invalid']),
  total: count.describe('Every refused request, repeats included.'),
  stored: count.describe('Distinct requests that wait in quarantine.'),
  overflowed: count.describe('Requests that were only counted, because the quarantine was full.'),
  last_at: instant,
  last_cause: z.string(),
});

export const source = envelopePaths.extend({
  id: id('src'),
  name: z.string(),
  tenant: z.string(),
  scheme,
  url: z.string().describe('Where the provider sends its webhooks.'),
  owner: z.string().describe('Who decides on what this source quarantines.'),
  hmac: hmacSettings.nullable(),
  tolerance_seconds: z.number(),
  retention_class: z.string(),
  previous_secret_expires_at: instant.nullable(),
  ...privacy,
  indexing: z.boolean().describe('Earlier events are still being hashed for a new search field.'),
  refusals: z.array(refusals),
  created_at: instant,
});
export type Source = z.input<typeof source>;

const required = z.strictObject({ name, scheme, secret });

const optional = envelopePaths
  .extend({
    tenant,
    owner: email,
    ...privacy,
    retention_class: text(100),
    hmac: hmacSettings.nullable(),
    tolerance_seconds: z.number().int().min(1).max(86_400),
  })
  .partial();

const byId = z.strictObject({ id: id('src') });

export const sourceRoutes = {
  listSources: listRoute({
    path: '/sources',
    summary: 'List sources',
    permission: 'metadata.read',
    input: z.strictObject({ tenant: tenant.optional(), ...paging }),
    item: source,
  }),
  createSource: route({
    method: 'POST',
    path: '/sources',
    summary: 'Create a source',
    permission: 'sources.manage',
    action: 'source.created',
    status: 201,
    input: required.extend(optional.shape),
    output: source,
  }),
  getSource: route({
    method: 'GET',
    path: '/sources/{id}',
    summary: 'Get a source',
    permission: 'metadata.read',
    input: byId,
    output: source,
  }),
  updateSource: route({
    method: 'PATCH',
    path: '/sources/{id}',
    summary: 'Change a source',
    permission: 'sources.manage',
    action: 'source.updated',
    input: byId.extend({
      ...required.partial().shape,
      ...optional.shape,
      overlap_seconds: secretOverlap.default(0),
    }),
    output: source,
  }),
  deleteSource: route({
    method: 'DELETE',
    path: '/sources/{id}',
    summary: 'Delete a source; its events stay',
    permission: 'sources.manage',
    action: 'source.deleted',
    input: byId,
    output: source,
  }),
  sendTestEvent: route({
    method: 'POST',
    path: '/sources/{id}/test',
    summary: 'Send the source a test event, signed as its provider would',
    permission: 'sources.manage',
    action: 'source.tested',
    input: byId.extend({ type: text(200).optional() }),
    output: z.object({ event_id: id('evt') }),
  }),
  reverifySource: route({
    method: 'POST',
    path: '/sources/{id}/reverify',
    summary: "Check the source's quarantined events against its current secrets",
    permission: 'recovery.operate',
    action: 'source.reverified',
    input: byId.extend({
      incident: ticket.optional().describe('Required, unless the key is bound to an incident.'),
      reason,
    }),
    output: z.object({ checked: count, verified: count }),
  }),
};
