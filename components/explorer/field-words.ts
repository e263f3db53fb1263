import { humanize, shortId } from '@/components/ui/format';
import type { DeliveryFilter } from '@/lib/contracts/filter';

export type ChangeFilter = (fields: DeliveryFilter) => void;
/** The names of endpoints and sources, by id. */
export type Names = ReadonlyMap<string, string>;

const LABELS = new Map([
  ['status_code', 'HTTP status'],
  ['error_class', 'No response'],
  ['dropped_reason', 'Dropped because'],
]);

export function fieldLabel(field: string): string {
  return LABELS.get(field) ?? humanize(field.replace(/_id$/, ''));
}

export function valueLabel(field: string, value: string, names: Names): string {
  if (field.endsWith('_id')) return names.get(value) ?? shortId(value);
  if (value === 'dns' || value === 'tls') return field === 'error_class' ? value.toUpperCase() : value;
  return ['error_class', 'dropped_reason', 'provenance'].includes(field) ? humanize(value) : value;
}
