import { resolve } from 'node:path';
import type { Figure } from './figure';
import { measureThroughput } from './load';
import { startPeer } from './systems/peer';
import { type Server, startReprise } from './systems/reprise';
import { Stage } from './systems/stage';
import type { System } from './systems/system';
import { plain, type Wire, type Wired } from './systems/wirings';
import type { Body } from './traffic/bodies';
import type { Protocol } from './wire/receiver';

export const SYSTEM_NAMES = { reprise: 'Reprise', peer: 'BullMQ relay' };
export type SystemName = keyof typeof SYSTEM_NAMES;

/** Measures once, yielding each figure as it is known. `main.ts` repeats it and merges the rounds. */
export type Scenario = (round: Round) => AsyncGenerator<Figure>;

export interface Settings {
  quick?: boolean;
  only?: SystemName;
  case?: string[];
  profile?: string;
  against?: string;
  signal: AbortSignal;
}

/** What a scenario works with. Each measurement gets a fresh system, and only one is under load at a time. */
export class Round {
  constructor(
    private readonly number: number,
    private readonly settings: Settings,
    private readonly protocol: Protocol = 'http',
  ) {}

  overHttps(): Round {
    return new Round(this.number, this.settings, 'https');
  }

  size(full: number, quick: number): number {
    return this.settings.quick ? quick : full;
  }

  /** For a scenario that has named cases. */
  includes(name: string): boolean {
    return this.settings.case?.includes(name) ?? true;
  }

  /** For a case that takes too long to be run unasked. */
  asksFor(name: string): boolean {
    return this.settings.case?.includes(name) ?? false;
  }

  profileDir(label: string): string | undefined {
    const { profile } = this.settings;
    return profile && resolve(profile, label.toLowerCase().replace(/\W+/g, '-'));
  }

  /** The same number of deliveries for every system, for its JIT, caches and connections. */
  async warmUp(system: System, bodies: readonly Body[]): Promise<void> {
    await measureThroughput(system, bodies, Math.ceil(this.size(10_000, 2000) / system.copies));
  }

  reprise<Ready extends Wired, Result>(
    label: string,
    wire: Wire<Ready>,
    use: (reprise: Ready) => Promise<Result>,
  ): Promise<Result> {
    return this.#stage('reprise', label, async (stage) =>
      use(await wire(await startReprise(stage, this.profileDir(label)))),
    );
  }

  /** For a measurement that has work to do before it starts Reprise. */
  stage<Result>(label: string, use: (stage: Stage) => Promise<Result>): Promise<Result> {
    return this.#stage('reprise', label, use);
  }

  /** The same measurement of Reprise and of the peer, which take turns to go first. */
  async both<Result>(
    label: string,
    use: (system: System) => Promise<Result>,
  ): Promise<Partial<Record<SystemName, Result>>> {
    const { only } = this.settings;
    const order: SystemName[] = this.number % 2 === 1 ? ['reprise', 'peer'] : ['peer', 'reprise'];
    const results: Partial<Record<SystemName, Result>> = {};
    for (const name of only ? [only] : order) {
      results[name] = await (name === 'reprise'
        ? this.reprise(label, plain, use)
        : this.#stage(name, label, async (stage) => use(await startPeer(stage))));
    }
    return results;
  }

  /** This checkout and the one that `--against` names, if any, both running. */
  checkouts<Result>(label: string, use: (servers: Server[]) => Promise<Result>): Promise<Result> {
    const { against } = this.settings;
    return this.stage(label, async (stage) => {
      const ours = await startReprise(stage, this.profileDir(label));
      if (!against) return use([ours]);
      const other = `${label}, the other checkout`;
      return this.stage(other, async (beside) =>
        use([ours, await startReprise(beside, this.profileDir(other), {}, resolve(against))]),
      );
    });
  }

  #stage<Result>(name: SystemName, label: string, use: (stage: Stage) => Promise<Result>): Promise<Result> {
    console.error(`Round ${this.number}, ${SYSTEM_NAMES[name]}: ${label}`);
    return Stage.run(this.settings.signal, this.protocol, use);
  }
}

/** The results of `both` under the systems' names, Reprise first. */
export function named<Result>(results: Partial<Record<SystemName, Result>>): [string, Result][] {
  return (['reprise', 'peer'] as const).flatMap((name): [string, Result][] => {
    const result = results[name];
    return result === undefined ? [] : [[SYSTEM_NAMES[name], result]];
  });
}
