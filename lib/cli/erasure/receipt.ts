import { setTimeout as sleep } from 'node:timers/promises';
import { patiently } from '@/lib/cli/api/patiently';
import { facts, formatCount } from '@/lib/cli/api/table';
import { type OutputOptions, printNotice, printResult } from '@/lib/cli/output';
import type { Client } from '@/lib/client';
import type { Erasure, ErasureTally } from '@/lib/contracts/erasure';

const POLL_MS = 500;

export function describeTally({
  tenant,
  events,
  payloads,
  deliveries,
  pending,
  held,
}: ErasureTally & { tenant: string }): string {
  return facts({
    Tenant: tenant,
    Events: events,
    Payloads: payloads,
    Deliveries: deliveries,
    'Pending, stopped': pending,
    'Kept by a legal hold': held
      .map((hold) => `${formatCount(hold.events)} under ${hold.incident}`)
      .join(', '),
  });
}

/** Waits for the erasure. Only the receipt goes to standard output, so that it can be saved as it is. */
export async function printReceipt(api: Client, first: Erasure, options: OutputOptions): Promise<void> {
  const { id } = first;
  let erasure = first;
  if (!erasure.receipt)
    printNotice(
      `Waiting for ${id}. It goes on without this command: \`reprise erasures ${id}\` gets the receipt.`,
    );
  while (!erasure.receipt) {
    await sleep(POLL_MS);
    erasure = await patiently(() => api.getErasure({ id }), printNotice);
  }
  printNotice(describeTally(erasure));
  printResult(options, erasure.receipt, JSON.stringify(erasure.receipt, null, 2));
}
