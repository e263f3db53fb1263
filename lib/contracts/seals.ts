import { z } from 'zod';
import { count, instant } from './fields';
import { route } from './route';

const hash = z.string().regex(/^[0-9a-f]{64}$/);

/** What a signed document ends in. */
export const signatureFields = {
  key_id: z.string().describe('Which of the evidence keys signed it.'),
  signature: z
    .base64()
    .describe('Ed25519, over the other fields as canonical JSON (RFC 8785), less `key_id`.'),
};

const sealedSoFar = z.strictObject({
  through: count.describe('Records up to this number are sealed.'),
  previous: hash.describe('The digest of the blocks before the last.'),
  digest: hash,
});

export const checkpoint = z.strictObject({
  document: z.literal('reprise.checkpoint.v1'),
  at: z.iso.datetime(),
  audit: z.strictObject({ seq: count, hash }),
  events: sealedSoFar,
  attempts: sealedSoFar,
  ...signatureFields,
});
export type Checkpoint = z.output<typeof checkpoint>;

const progress = z.object({
  sealed_through: count.describe('Records are numbered in the order they were stored.'),
  unsealed: count,
  sealed_at: instant.nullable(),
});

const sealStatus = z.object({
  events: progress,
  attempts: progress,
  last_checkpoint: z.object({ seq: count, at: instant }).nullable().describe('Its entry in the audit trail.'),
});
export type SealStatus = z.input<typeof sealStatus>;

export const sealsRoutes = {
  getCheckpoint: route({
    method: 'GET',
    path: '/audit/checkpoint',
    summary: 'Get a signed checkpoint of the audit trail and the history, to keep somewhere else',
    permission: 'audit.read',
    input: z.strictObject({}),
    output: checkpoint,
  }),
  getSealStatus: route({
    method: 'GET',
    path: '/seals',
    summary: 'See how far the history is sealed',
    permission: 'metadata.read',
    input: z.strictObject({}),
    output: sealStatus,
  }),
};
