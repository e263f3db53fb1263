import type { RequestOf } from '@/lib/client';
import type { ListName } from '@/lib/client/query-keys';
import { fromQuery } from '@/lib/contracts/query';
import { routes } from '@/lib/contracts/routes';

/** The filter that a page's address gives its list. Parameters that the list does not take are the page's own. */
export function listFilter<Name extends ListName>(
  name: Name,
  parameters: URLSearchParams | Record<string, string | string[] | undefined>,
): RequestOf<Name> {
  const { input } = routes[name];
  const given = parameters instanceof URLSearchParams ? [...parameters] : Object.entries(parameters);
  const taken = given
    .filter(([field]) => Object.hasOwn(input.shape, field) && field !== 'cursor')
    .flatMap(([field, values]) => [values ?? []].flat().map((value) => [field, value]));
  return fromQuery(new URLSearchParams(taken), input) as RequestOf<Name>;
}
