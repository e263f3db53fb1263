import { toPublicId } from '@/lib/domain/ids';
import { Refusal } from '@/lib/domain/refusal';
import type { Context, InputOf, UseCase } from '@/lib/server/access/use-case';
import { recordPayloadView } from '@/lib/server/audit/record-payload-view';
import type { Event } from '@/lib/server/platform/generated/client';
import { openRequest, type StoredRequest } from '@/lib/server/platform/private-bytes';
import { findEvent } from './event-view';
import { redactorFor } from './redactor-for';

/** Decrypts an event's request for a payload reader, once the view is on the record. */
export async function revealEvent(
  context: Context,
  { id, reason, incident }: InputOf<'getEventPayload'>,
): Promise<{ event: Event; request: StoredRequest }> {
  const { db, actor, keyring } = context;
  const event = await findEvent(db, actor, id);
  const payload = await db.payload.findUnique({ where: { event_id: id } });
  if (!payload)
    throw new Refusal('payload_purged', 'This payload has been purged. Its record and hash remain.');
  await recordPayloadView(context, {
    target: toPublicId('evt', id),
    tenants: [event.tenant],
    reason,
    incident,
  });
  return { event, request: openRequest(keyring, id, payload.sealed) };
}

/** Never under its own content type, which a stranger may have chosen. */
export const getEventPayload: UseCase<'getEventPayload'> = async (context, input) => {
  const { request } = await revealEvent(context, input);
  return {
    contentType: 'application/octet-stream',
    filename: toPublicId('evt', input.id),
    body: new Uint8Array(request.body),
  };
};

export const getEventRequest: UseCase<'getEventRequest'> = async (context, input) => {
  const { event, request } = await revealEvent(context, input);
  return { headers: request.headers, payload: (await redactorFor(context.db, event, request.body)).payload };
};
