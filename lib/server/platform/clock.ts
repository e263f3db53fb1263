/** The time of day is injected everywhere, SQL included. Durations are measured with `performance.now()`. */
export interface Clock {
  now: () => Date;
}

// Next replaces the global Date with a slower one of its own.
const SystemDate = Date;

export const systemClock: Clock = { now: () => new SystemDate() };

export function later(time: Date, milliseconds: number): Date {
  return new Date(time.getTime() + milliseconds);
}
