import type { Context } from '@/lib/server/access/use-case';
import type { AuditDraft } from './append-audit';
import { recordAlone } from './audited';

/** Await it before anything private is shown, so that no view goes unlogged. */
export function recordPayloadView(context: Context, view: Omit<AuditDraft, 'action'>): Promise<void> {
  const { actor } = context;
  return recordAlone(context, actor, [
    { ...view, action: 'payload.viewed', incident: view.incident ?? actor.incident, payload_access: true },
  ]);
}
