import type { Page } from '@/lib/contracts/route';

/** Walks a list to its end: `everyItem((page) => client.listDeliveries({ ...filter, ...page }))`. */
export async function* everyItem<Item>(
  fetchPage: (page: { limit: number; cursor?: string }) => Promise<Page<Item>>,
): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const page = await fetchPage({ limit: 1000, cursor });
    yield* page.items;
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}
