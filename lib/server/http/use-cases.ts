import type { RouteName } from '@/lib/contracts/routes';
import type { UseCase } from '@/lib/server/access/use-case';
import * as audit from '@/lib/server/audit';
import * as deliveries from '@/lib/server/deliveries';
import * as endpoints from '@/lib/server/endpoints';
import * as events from '@/lib/server/events';
import * as members from '@/lib/server/members';
import * as outcomes from '@/lib/server/outcomes';
import * as policy from '@/lib/server/policy';
import * as quarantine from '@/lib/server/quarantine';
import * as recovery from '@/lib/server/recovery';
import * as sources from '@/lib/server/sources';

/** One for each route; a route without one does not compile. */
export const USE_CASES: { [Name in RouteName]: UseCase<Name> } = {
  ...audit,
  ...deliveries,
  ...endpoints,
  ...events,
  ...members,
  ...outcomes,
  ...policy,
  ...quarantine,
  ...recovery,
  ...sources,
};
