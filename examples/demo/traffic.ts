import { randomInt } from 'node:crypto';
import { invoiceEvent, type ProviderEvent } from '@/examples/stage/providers';

/** No invoice of the demo reaches this total, and with the transform's bug every one does. */
export const IMPOSSIBLE_TOTAL = 1000;

const REPOSITORY_EVENTS = [
  ['issues.opened', 'issue'],
  ['pull_request.opened', 'pull_request'],
  ['pull_request.closed', 'pull_request'],
  ['workflow_run.completed', 'workflow_run'],
  ['release.published', 'release'],
] as const;

export class Traffic {
  private invoiceNumber = 1000;
  private subjectNumber = 0;

  /** The events of `count` new invoices, in order. One in three is still open, and one has two events. */
  invoices(count: number, currency?: string): ProviderEvent[] {
    return Array.from({ length: count }, () => ++this.invoiceNumber).flatMap((number) => {
      const invoice = {
        id: `in_${number}`,
        cents: randomInt(IMPOSSIBLE_TOTAL, IMPOSSIBLE_TOTAL * 100),
        currency: currency ?? (number % 4 === 0 ? 'eur' : 'usd'),
      };
      const [finalized, paid] = [
        invoiceEvent('finalized', invoice),
        invoiceEvent('paid', { ...invoice, revision: 2 }),
      ];
      return [[finalized], [paid], [finalized, paid]][number % 3] ?? [];
    });
  }

  repositoryEvent(): ProviderEvent {
    const number = ++this.subjectNumber;
    const [type, subject] = REPOSITORY_EVENTS[number % REPOSITORY_EVENTS.length] ?? REPOSITORY_EVENTS[0];
    const payload = {
      action: type.split('.')[1],
      [subject]: { id: 70_000 + number, number },
      repository: { id: 1, full_name: 'example/storefront' },
    };
    return { type, payload };
  }
}
