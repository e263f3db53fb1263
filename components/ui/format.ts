const whole = new Intl.NumberFormat('en-US');
const short = new Intl.NumberFormat('en-US', { maximumFractionDigits: 1 });
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

export function formatCount(count: number): string {
  return whole.format(count);
}

/** "1 delivery", "1,204 deliveries". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes < 2 ** 20) return `${short.format(bytes / 1024)} KiB`;
  return bytes < 2 ** 30 ? `${short.format(bytes / 2 ** 20)} MiB` : `${short.format(bytes / 2 ** 30)} GiB`;
}

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
] as const;

/** "240 ms", "1.5 s", "12 min 5 s", "2 d 3 h". */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 10_000) return `${short.format(milliseconds / 1000)} s`;
  let left = Math.round(milliseconds / 1000);
  const largest = UNITS.findIndex(([, seconds]) => left >= seconds);
  return UNITS.slice(largest, largest + 2)
    .flatMap(([unit, seconds]) => {
      const amount = Math.floor(left / seconds);
      left %= seconds;
      return amount > 0 ? `${amount} ${unit}` : [];
    })
    .join(' ');
}

/** "5 min ago", "in 2 h". */
export function formatRelative(time: string | number, now: number): string {
  const seconds = (new Date(time).getTime() - now) / 1000;
  const unit = UNITS.find(([, size]) => Math.abs(seconds) >= Math.max(size, 2));
  if (!unit) return 'just now';
  const span = `${Math.floor(Math.abs(seconds) / unit[1])} ${unit[0]}`;
  return seconds < 0 ? `${span} ago` : `in ${span}`;
}

/** "Jan 2, 03:04:05 UTC", with the year when it is not that of `now`. The same on server and browser. */
export function formatInstant(time: string | number, now: string | number = time): string {
  const date = new Date(time);
  const year = date.getUTCFullYear() === new Date(now).getUTCFullYear() ? '' : ` ${date.getUTCFullYear()}`;
  return `${MONTHS[date.getUTCMonth()] ?? ''} ${date.getUTCDate()}${year}, ${date.toISOString().slice(-13, -5)} UTC`;
}

/** "awaiting_approval" becomes "Awaiting approval". */
export function humanize(name: string): string {
  const words = name.replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** "billing · 3 pending", without the parts that are missing. */
export function dotted(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** An id starts with its time, and an event's ends in zeros: neither tells it from its neighbours. */
export function shortId(id: string): string {
  if (!/^[a-z]+_[0-9a-f]{32}$/.test(id)) return id;
  const prefix = id.slice(0, -32);
  return prefix === 'evt_' ? `${prefix}…${id.slice(-20, -8)}…` : `${prefix}…${id.slice(-14)}`;
}
