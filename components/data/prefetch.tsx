import { dehydrate, HydrationBoundary, QueryClient } from '@tanstack/react-query';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { type Client, Refusal, type RequestOf, type RouteName } from '@/lib/client';
import { answerQuery, type ListName, pagesQuery } from '@/lib/client/query-keys';
import { serverApi } from './server-api';

type Load = (cache: QueryClient, client: Client) => Promise<unknown>;

/** For `useApi`. If it fails, the browser asks again and shows why. */
export function answer<Name extends RouteName>(name: Name, input: RequestOf<Name>): Load {
  return (cache, client) => cache.fetchQuery(answerQuery(client, name, input)).catch(() => null);
}

/** For `useApiPages`. */
export function pages<Name extends ListName>(name: Name, input: RequestOf<Name>): Load {
  return (cache, client) => cache.fetchInfiniteQuery(pagesQuery(client, name, input)).catch(() => null);
}

/** For `useApi`, on what the page is about: without it, the page is a 404. */
export function subject<Name extends RouteName>(name: Name, input: RequestOf<Name>): Load {
  return (cache, client) =>
    cache.fetchQuery(answerQuery(client, name, input)).catch((error: unknown) => {
      if (error instanceof Refusal && ['not_found', 'invalid_request'].includes(error.code)) notFound();
    });
}

/** Renders its children on the server with these answers at hand, and passes them on to the browser. */
export async function Prefetch({
  load,
  children,
}: {
  load: Load[];
  children: ReactNode;
}): Promise<ReactNode> {
  const cache = new QueryClient();
  const client = await serverApi();
  await Promise.all(load.map((one) => one(cache, client)));
  return <HydrationBoundary state={dehydrate(cache)}>{children}</HydrationBoundary>;
}

export interface PageProps<Params = object> {
  params: Promise<Params>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}
