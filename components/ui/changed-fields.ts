import { hashKey } from '@tanstack/react-query';

/** Only what an edit changed, so that the audit trail names that, and a colleague's edit to the rest stays. */
export function changedFields<Fields extends object>(before: object, after: Fields): Partial<Fields> {
  const old = new Map<string, unknown>(Object.entries(before));
  const changed = Object.entries(after).filter(
    ([field, value]) => value !== undefined && hashKey([value]) !== hashKey([old.get(field)]),
  );
  return Object.fromEntries(changed) as Partial<Fields>;
}
