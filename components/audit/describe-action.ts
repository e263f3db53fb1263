import { humanize } from '@/components/ui/format';

/** Each action as it was done, and as it was tried, then what it was done to. */
const ACTIONS = new Map<string, readonly [did: string, tried: string, object: string]>([
  ['dead_letter.annotated', ['annotated', 'annotate', 'a dead letter']],
  ['dead_letter.closed', ['closed', 'close', 'a dead letter']],
  ['delivery.reconciled', ['reconciled', 'reconcile', 'a delivery']],
  ['delivery.retried', ['retried', 'retry', 'a delivery']],
  ['endpoint.created', ['created', 'create', 'an endpoint']],
  ['endpoint.deleted', ['deleted', 'delete', 'an endpoint']],
  ['endpoint.disabled', ['disabled', 'disable', 'an endpoint']],
  ['endpoint.flushed', ['flushed', 'flush', 'an endpoint']],
  ['endpoint.paused', ['paused', 'pause', 'an endpoint']],
  ['endpoint.probed', ['probed', 'probe', 'an endpoint']],
  ['endpoint.resumed', ['resumed', 'resume', 'an endpoint']],
  ['endpoint.secret_rotated', ['rotated', 'rotate', 'an endpoint’s secret']],
  ['endpoint.updated', ['changed', 'change', 'an endpoint']],
  ['key.created', ['created', 'create', 'a key']],
  ['key.revoked', ['revoked', 'revoke', 'a key']],
  ['member.added', ['added', 'add', 'a member']],
  ['member.joined', ['joined', 'join', '']],
  ['member.password_changed', ['changed', 'change', 'their password']],
  ['member.revoked', ['revoked', 'revoke', 'a member']],
  ['member.signed_in', ['signed', 'sign', 'in']],
  ['member.signed_out', ['signed', 'sign', 'out']],
  ['member.updated', ['changed', 'change', 'a member’s access']],
  ['payload.viewed', ['viewed', 'view', 'a payload']],
  ['policy.updated', ['changed', 'change', 'the policy']],
  ['quarantine.decided', ['decided', 'decide', 'on a quarantine entry']],
  ['quarantine.reassigned', ['reassigned', 'reassign', 'a quarantine entry']],
  ['run.canary_confirmed', ['confirmed', 'confirm', 'a run’s canary']],
  ['run.canary_redrawn', ['redrew', 'redraw', 'a run’s canary']],
  ['run.cancelled', ['cancelled', 'cancel', 'a run']],
  ['run.change_accepted', ['accepted', 'accept', 'a change during a run']],
  ['run.paused', ['paused', 'pause', 'a run']],
  ['run.reconciled', ['reconciled', 'reconcile', 'a run']],
  ['run.resumed', ['resumed', 'resume', 'a run']],
  ['run.reviewed', ['reviewed', 'review', 'a break-glass run']],
  ['run.started', ['started', 'start', 'a run']],
  ['run.tuned', ['tuned', 'tune', 'a run']],
  ['selection.approved', ['approved', 'approve', 'a selection']],
  ['selection.created', ['made', 'make', 'a selection']],
  ['selection.rejected', ['rejected', 'reject', 'a selection']],
  ['source.created', ['created', 'create', 'a source']],
  ['source.deleted', ['deleted', 'delete', 'a source']],
  ['source.reverified', ['re-verified', 're-verify', 'a source’s events']],
  ['source.tested', ['sent', 'send', 'a test event']],
  ['source.updated', ['changed', 'change', 'a source']],
  ['strangers.refused', ['sent', 'send', 'unauthenticated requests']],
]);

export const KNOWN_ACTIONS = [...ACTIONS.keys()];

/** "Approved a selection", or "Tried to approve a selection". Other actions read as their names do. */
export function describeAction(action: string, decision: 'allowed' | 'denied' = 'allowed'): string {
  const words = ACTIONS.get(action);
  if (!words) return humanize(action.replaceAll('.', ' '));
  const [did, tried, object] = words;
  return humanize(`${decision === 'denied' ? `tried to ${tried}` : did} ${object}`.trim());
}
