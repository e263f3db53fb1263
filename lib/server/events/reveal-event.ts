import { toPublicId } from '@/lib/domain/ids';
import { redactor, UNREDACTED_DOWNLOAD } from '@/lib/domain/redaction';
import { Refusal } from '@/lib/domain/refusal';
import type { Context, InputOf, UseCase } from '@/lib/server/access/use-case';
import { recordAlone } from '@/lib/server/audit/audited';
import { recordPayloadView } from '@/lib/server/audit/record-payload-view';
import type { Event } from '@/lib/server/platform/generated/client';
import { openRequest, type StoredRequest } from '@/lib/server/platform/private-bytes';
import { findEvent } from './event-view';
import { redactionPathsOf } from './redactor-for';

/** Decrypts an event's request for a payload reader, once the view is on the record. */
export async function revealEvent(
  context: Context,
  { id, reason, incident }: InputOf<'getEventPayload'>,
  form: 'text' | 'bytes' = 'text',
): Promise<{ event: Event; request: StoredRequest }> {
  const { db, actor, keyring } = context;
  const event = await findEvent(db, actor, id);
  const payload = await db.payload.findUnique({ where: { event_id: id } });
  if (!payload)
    throw new Refusal('payload_purged', 'This payload has been purged. Its record and hash remain.');
  const view = {
    target: toPublicId('evt', id),
    tenants: [event.tenant],
    reason,
    incident: incident ?? actor.incident,
  };
  if (form === 'bytes' && (await redactionPathsOf(db, event)).length > 0)
    await recordAlone(context, actor, [{ ...view, action: UNREDACTED_DOWNLOAD, payload_access: true }]);
  else await recordPayloadView(context, view);
  return { event, request: openRequest(keyring, id, payload.sealed) };
}

/** Never under its own content type, which a stranger may have chosen. */
export const getEventPayload: UseCase<'getEventPayload'> = async (context, input) => {
  const { request } = await revealEvent(context, input, 'bytes');
  return {
    contentType: 'application/octet-stream',
    filename: toPublicId('evt', input.id),
    body: new Uint8Array(request.body),
  };
};

export const getEventRequest: UseCase<'getEventRequest'> = async (context, input) => {
  const { event, request } = await revealEvent(context, input);
  const paths = await redactionPathsOf(context.db, event);
  const { payload } = redactor(request.body.toString(), event.content_type, paths);
  return { headers: request.headers, payload, redacted: paths.length > 0 };
};
