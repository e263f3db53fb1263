import type { Scenario } from '../round';
import { backfill } from './backfill';
import { commands } from './commands';
import { consoleSpeed } from './console';
import { consumers } from './consumers';
import { evidence } from './evidence';
import { footprint } from './footprint';
import { healing } from './healing';
import { backlog, history } from './history';
import { intake } from './intake';
import { isolation } from './isolation';
import { latency } from './latency';
import { listen } from './listen';
import { neighbours } from './neighbours';
import { overview } from './overview';
import { purge } from './purge';
import { recovery } from './recovery';
import { shapes } from './shapes';
import { slowConsumer } from './slow-consumer';
import { svix } from './svix';
import { tenants } from './tenants';
import { throughput } from './throughput';
import { upgrade } from './upgrade';

/** To add a scenario, write a file like `latency.ts` and name it here. */
export const SCENARIOS = {
  throughput,
  latency,
  intake,
  'slow-consumer': slowConsumer,
  listen,
  isolation,
  neighbours,
  shapes,
  svix,
  consumers,
  recovery,
  healing,
  footprint,
  history,
  backlog,
  backfill,
  console: consoleSpeed,
  commands,
  overview,
  tenants,
  evidence,
  purge,
  upgrade,
} satisfies Record<string, Scenario>;

export type ScenarioName = keyof typeof SCENARIOS;
