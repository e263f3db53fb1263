import type { Page } from '@/lib/contracts/route';
import type { RequestOf, ResponseOf, RouteName } from '@/lib/contracts/routes';
import type { CallOptions, Client } from './create-client';

export type ListName = {
  [Name in RouteName]: ResponseOf<Name> extends Page<unknown> ? Name : never;
}[RouteName];
export type ItemOf<Name extends ListName> = ResponseOf<Name> extends Page<infer Item> ? Item : never;

export function call<Name extends RouteName>(
  client: Client,
  name: Name,
  input: RequestOf<Name>,
  options?: CallOptions,
): Promise<ResponseOf<Name>> {
  const method = client[name] as (input: unknown, options?: CallOptions) => Promise<ResponseOf<Name>>;
  return method(input, options);
}

export interface AnswerQuery<Name extends RouteName> {
  queryKey: readonly unknown[];
  queryFn: (context: CallOptions) => Promise<ResponseOf<Name>>;
}

/** The server's first render and the browser both build their queries here, so their keys agree. */
export function answerQuery<Name extends RouteName>(
  client: Client,
  name: Name,
  input: RequestOf<Name>,
): AnswerQuery<Name> {
  return { queryKey: [name, input], queryFn: ({ signal }) => call(client, name, input, { signal }) };
}

export interface PagesQuery<Item> {
  queryKey: readonly unknown[];
  queryFn: (context: CallOptions & { pageParam: string | null }) => Promise<Page<Item>>;
  initialPageParam: string | null;
  getNextPageParam: (page: Page<Item>) => string | null;
}

export function pagesQuery<Name extends ListName>(
  client: Client,
  name: Name,
  input: RequestOf<Name>,
): PagesQuery<ItemOf<Name>> {
  return {
    queryKey: [name, input, 'pages'],
    queryFn: async ({ signal, pageParam }) => {
      const page = await call(client, name, { ...input, cursor: pageParam ?? undefined }, { signal });
      return page as Page<ItemOf<Name>>;
    },
    initialPageParam: null,
    getNextPageParam: (page) => page.next_cursor,
  };
}
