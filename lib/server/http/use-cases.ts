import type { RouteName } from '@/lib/contracts/routes';
import type { UseCase } from '@/lib/server/access/use-case';
import * as audit from '@/lib/server/audit';
import * as deliveries from '@/lib/server/deliveries';
import * as endpoints from '@/lib/server/endpoints';
import * as events from '@/lib/server/events';
import * as explorer from '@/lib/server/explorer';
import * as overview from '@/lib/server/overview';
import * as alerts from '@/lib/server/alerts';
import * as incidents from '@/lib/server/incidents';
import * as evidence from '@/lib/server/evidence';
import * as seals from '@/lib/server/seals';
import * as retention from '@/lib/server/retention';
import * as erasure from '@/lib/server/erasure';
import * as grants from '@/lib/server/grants';
import * as imports from '@/lib/server/imports';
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
  ...explorer,
  ...overview,
  ...alerts,
  ...incidents,
  ...evidence,
  ...seals,
  ...retention,
  ...erasure,
  ...grants,
  ...imports,
  ...members,
  ...outcomes,
  ...policy,
  ...quarantine,
  ...recovery,
  ...sources,
};
