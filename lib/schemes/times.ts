const UNIX_TIME = /^\d{1,16}(?:\.\d{1,9})?$/;
const CALENDAR_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,12})?)?) ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?)?$/i;
const YEAR_10000 = Date.UTC(10_000, 0);
/** As seconds this is the year 5138 and as milliseconds 1973, so it tells the two apart. */
const FIRST_MILLISECONDS = 1e11;

export function unixSeconds(time: Date): number {
  return Math.floor(time.getTime() / 1000);
}

/** Reads Unix seconds, Unix milliseconds or ISO 8601 (UTC if it names no zone), from 1970 to 9999. */
export function parseEventTime(text: string | null | undefined): Date | null {
  if (!text) return null;
  const time = UNIX_TIME.test(text) ? unixTime(Number(text)) : calendarTime(text);
  return time >= 0 && time < YEAR_10000 ? new Date(time) : null;
}

function unixTime(count: number): number {
  return Math.round(count < FIRST_MILLISECONDS ? count * 1000 : count);
}

function calendarTime(text: string): number {
  const [, day, clock = '00:00', zoneHours = '+00', zoneMinutes = '00'] = CALENDAR_TIME.exec(text) ?? [];
  // Date rolls 30 February over into March.
  if (!day || new Date(day).getUTCDate() !== Number(day.slice(-2))) return NaN;
  return Date.parse(`${day}T${clock}${zoneHours}:${zoneMinutes}`);
}
