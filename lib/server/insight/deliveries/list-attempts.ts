import { eventIdOf, toUuid } from '@/lib/domain/ids';
import { invalidField } from '@/lib/server/access/parse-input';
import type { UseCase } from '@/lib/server/access/use-case';
import { boundedQuery } from '@/lib/server/ledger/reading/bounded-query';
import { checkedCursor, toPage } from '@/lib/server/platform/database/paging';
import type { Attempt } from '@/lib/server/platform/generated/client';
import { type After, attemptPage } from './attempt-page';
import { attemptViews } from './delivery-story';

const parseCursor = (cursor: string): After => ({
  id: toUuid(checkedCursor(cursor, /^[0-9a-f]{32}\d{1,9}$/).slice(0, 32)),
  no: Number(cursor.slice(32)),
});

export const listAttempts: UseCase<'listAttempts'> = async (context, input) => {
  const { endpoint_id, event_id, cursor } = input;
  if (!endpoint_id && !event_id) throw invalidField('endpoint_id', 'is required, unless event_id is given.');
  const rows = await boundedQuery<Attempt & { accepted: boolean }>(
    context.db,
    attemptPage(context, input, cursor ? parseCursor(cursor) : undefined),
  );
  const attempts = (await attemptViews(context, rows)).map((attempt) => ({
    ...attempt,
    event_id: eventIdOf(attempt.delivery_id),
    cursor: attempt.delivery_id.replaceAll('-', '') + String(attempt.attempt_no),
  }));
  return toPage(attempts, input, (attempt) => attempt.cursor);
};
