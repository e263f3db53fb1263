import { median } from './statistics';

export interface Target {
  min?: number;
  max?: number;
}

/** One number from one round. Its name is what ties it to the other rounds. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  target?: Target;
  note?: string;
  /** For a limit that must always hold: report the highest round, which a median would hide. */
  worst?: true;
}

export interface Summary extends Omit<Figure, 'worst'> {
  rounds: number[];
  /** Null where there is no target. */
  met: boolean | null;
}

export function within(percent: number, of: number): Target {
  return { min: (of * (100 - percent)) / 100, max: (of * (100 + percent)) / 100 };
}

/** Merges the rounds of each figure into their median, in the order that the figures first came. */
export function summarize(figures: readonly Figure[]): Summary[] {
  const firsts = figures.filter(({ name }, at) => figures.findIndex((other) => other.name === name) === at);
  return firsts.map(({ name, unit, target, worst }) => {
    const same = figures.filter((figure) => figure.name === name);
    const rounds = same.map(({ value }) => value);
    const value = worst ? Math.max(...rounds) : median(rounds);
    const met = target ? value >= (target.min ?? -Infinity) && value <= (target.max ?? Infinity) : null;
    const note = [...new Set(same.flatMap((figure) => figure.note ?? []))].join(' | ') || undefined;
    return { name, value, unit, rounds, target, met, note };
  });
}
