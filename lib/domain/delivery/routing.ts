import { type Fields, STRUCTURE } from '@/lib/domain/paths';
import { MORE_TYPES } from './batch-type';

export const CONTENT_OPERATORS = ['in', 'not_in', 'starts_with', 'exists', 'missing'] as const;

export interface ContentCondition {
  path: string;
  operator: (typeof CONTENT_OPERATORS)[number];
  values: string[];
}

export const UNROUTED_TEXT = {
  no_endpoint: 'No endpoint takes events from here.',
  event_types: "Its type matches no endpoint's event types.",
  channels: "It was published to none of the endpoints' channels.",
  content_filter: "Its content matches no endpoint's filter.",
} as const;
export type UnroutedReason = keyof typeof UNROUTED_TEXT;
export const UNROUTED_REASONS = Object.keys(UNROUTED_TEXT) as UnroutedReason[];

export const ROUTING_VERDICTS = [
  'routed',
  'refused',
  'other_type',
  'other_channel',
  'filtered_out',
  'would_take',
  'undecided',
] as const;

export interface Subscription {
  event_types: readonly string[];
  content_filter: readonly ContentCondition[];
  channels?: readonly string[];
}

export interface RoutedEvent {
  type: string;
  field: Fields;
  channels?: readonly string[];
}

/** `*` stands for any run of characters. Taking the first fit of each piece needs no backtracking. */
export function matchesPattern(pattern: string, type: string): boolean {
  let position = pattern.indexOf('*');
  if (position < 0) return pattern === type;
  // Most patterns fail here, before they are split.
  if (!type.startsWith(pattern.slice(0, position))) return false;
  const [, ...middle] = pattern.split('*');
  const tail = middle.pop() ?? '';
  for (const piece of middle) {
    const start = type.indexOf(piece, position);
    if (start < 0) return false;
    position = start + piece.length;
  }
  return type.length - tail.length >= position && type.endsWith(tail);
}

export function takesType(event_types: readonly string[], type: string): boolean {
  if (event_types.length === 0 || event_types.some((pattern) => matchesPattern(pattern, type))) return true;
  // A batch goes to whoever wants one of its items.
  return (
    type.includes(',') && type.split(',').some((one) => one === MORE_TYPES || takesType(event_types, one))
  );
}

/** An endpoint with no channels takes every event, and one with some only those that are addressed to one. */
export function takesChannel(taken: readonly string[] = [], addressed: readonly string[] = []): boolean {
  return taken.length === 0 || taken.some((channel) => addressed.includes(channel));
}

/**
 * The separate types that a pattern seems to be a list of. A type may hold a space, as `Order Created` does, so
 * spaces count only between words that are spelled like types.
 */
export function typesListedIn(pattern: string): string[] | null {
  const words = pattern.split(/[\s,]+/).filter(Boolean);
  if (words.filter((word) => /[./_:]/.test(word)).length > 1) return words;
  return pattern.includes(',') ? pattern.split(',').flatMap((type) => type.trim() || []) : null;
}

/** For the spaces that may or may not belong to one type, as in `push issues`. */
export function spacedTypeWarning(pattern: string): string | null {
  if (!/[\s,]/.test(pattern)) return null;
  return `“${pattern}” is taken as one event type. If it is several, give each by itself: ${pattern.split(/[\s,]+/).join(', ')}.`;
}

/** Of several values, one is enough. `not_in` and `missing` are the exact opposites of `in` and `exists`. */
export function meets({ operator, values }: ContentCondition, found: ReturnType<Fields>): boolean {
  switch (operator) {
    case 'in':
    case 'not_in':
      return found.some((value) => value !== STRUCTURE && values.includes(value)) === (operator === 'in');
    case 'starts_with':
      return found.some((value) => value !== STRUCTURE && values.some((prefix) => value.startsWith(prefix)));
    case 'exists':
      return found.length > 0;
    case 'missing':
      return found.length === 0;
  }
}

export function takersOf<T extends Subscription>(listeners: readonly T[], type: string): readonly T[] {
  return listeners.filter(({ event_types }) => takesType(event_types, type));
}

/** Narrows the endpoints that listen to an event's source down to those that want this event. */
export function routeEvent<T extends Subscription>(
  listeners: readonly T[],
  event: RoutedEvent,
  byType = takersOf(listeners, event.type),
): { endpoints: T[]; unrouted: UnroutedReason | null } {
  const byChannel = byType.filter(({ channels }) => takesChannel(channels, event.channels));
  const endpoints = byChannel.filter(({ content_filter }) =>
    content_filter.every((condition) => meets(condition, event.field(condition.path))),
  );
  if (endpoints.length > 0) return { endpoints, unrouted: null };
  if (byChannel.length > 0) return { endpoints, unrouted: 'content_filter' };
  if (byType.length > 0) return { endpoints, unrouted: 'channels' };
  return { endpoints, unrouted: listeners.length > 0 ? 'event_types' : 'no_endpoint' };
}
