export const HEIGHT = 100;

/** The least of 2, 4, 6, 8, 10, 20, … that `value` fits under, so that the middle line is a whole number too. */
export function roundTop(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return Math.max(1, Math.ceil(value / unit / 2)) * 2 * unit;
}

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

export interface Tick {
  /** From 0 at the bottom to 1 at the top. */
  at: number;
  label: string;
}

export function countTicks(top: number): Tick[] {
  return [0, 0.5, 1].map((at) => ({ at, label: compact.format(top * at) }));
}

/** Rounded, so that the server and the browser draw the same. */
export function yOf(share: number): number {
  return Math.round((1 - Math.min(share, 1)) * HEIGHT * 100) / 100;
}
