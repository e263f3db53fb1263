/** The value below which `share` of the values lie, interpolated between the two nearest. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const sorted = Float64Array.from(values).sort();
  const position = (sorted.length - 1) * share;
  const below = sorted[Math.floor(position)];
  const above = sorted[Math.ceil(position)];
  if (below === undefined || above === undefined) throw new Error('A quantile needs at least one value.');
  return below + (above - below) * (position % 1);
}

export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function perSecond(count: number, milliseconds: number): number {
  return (count * 1000) / milliseconds;
}

/** The pace of things that happened at `times` (in ms), less the first `skipped`: n times span n - 1 gaps. */
export function paceOf(times: ArrayLike<number>, skipped = 0): number {
  const counted = Float64Array.from(times).sort().subarray(skipped);
  return perSecond(counted.length - 1, quantile(counted, 1) - quantile(counted, 0));
}

/** In milliseconds, after one try that warms it up. */
export async function p95Of(ask: () => Promise<unknown>, tries = 40): Promise<number> {
  const times: number[] = [];
  await ask();
  while (times.length < tries) {
    const started = performance.now();
    await ask();
    times.push(performance.now() - started);
  }
  return quantile(times, 0.95);
}
