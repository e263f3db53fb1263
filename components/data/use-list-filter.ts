'use client';

import { useSearchParams } from 'next/navigation';
import type { RequestOf } from '@/lib/client';
import type { ListName } from '@/lib/client/query-keys';
import { toQuery } from '@/lib/contracts/query';
import { listFilter } from './list-filter';

export interface ListFilter<Filter> {
  filter: Filter;
  isSet: boolean;
  /** An undefined field is removed. */
  change: (fields: Partial<Filter>) => void;
  clear: () => void;
}

function changeAddress(fields: Record<string, unknown>): void {
  const address = new URL(location.href);
  for (const field of Object.keys(fields)) address.searchParams.delete(field);
  for (const [field, value] of toQuery(fields)) address.searchParams.set(field, value);
  history.replaceState(null, '', address);
}

/** A list's filter, kept in the address in the API's own words. Clearing keeps the field set `apart`, such as a tab. */
export function useListFilter<Name extends ListName>(
  name: Name,
  { apart }: { apart?: string } = {},
): ListFilter<RequestOf<Name>> {
  const filter = listFilter(name, useSearchParams());
  const fields = Object.keys(filter).filter((field) => field !== apart);
  return {
    filter,
    isSet: fields.length > 0,
    change: changeAddress,
    clear: () => changeAddress(Object.fromEntries(fields.map((field) => [field, undefined]))),
  };
}
