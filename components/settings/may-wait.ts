import type { GrantRequest } from '@/lib/contracts/grants';

/** The toast for a change that may have to wait. */
export function doneOrWaiting(done: string): (answer: { pending_request: GrantRequest | null }) => string {
  return ({ pending_request }) =>
    pending_request ? 'Nothing has changed yet: this waits for a second person' : done;
}
