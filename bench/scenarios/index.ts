import type { Scenario } from '../round';
import { footprint } from './footprint';
import { latency } from './latency';
import { recovery } from './recovery';
import { shapes } from './shapes';
import { throughput } from './throughput';

/** To add a scenario, write a file like `latency.ts` and name it here. */
export const SCENARIOS = { throughput, latency, shapes, recovery, footprint } satisfies Record<
  string,
  Scenario
>;

export type ScenarioName = keyof typeof SCENARIOS;
