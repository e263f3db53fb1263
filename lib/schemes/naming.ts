/** `issues` and `opened` make `issues.opened`. */
export function withAction(
  name: string | null | undefined,
  action: string | null | undefined,
): string | null {
  if (!name) return null;
  return action ? `${name}.${action}` : name;
}

/** The reverse of `withAction`. */
export function splitAction(type: string): { name: string; action?: string } {
  const dot = type.indexOf('.');
  return dot > 0 && dot < type.length - 1
    ? { name: type.slice(0, dot), action: type.slice(dot + 1) }
    : { name: type };
}

/** An entity key for ids that are unique only within their kind. */
export function entityKey(kind: string | null | undefined, id: string | null | undefined): string | null {
  return kind && id ? `${kind}:${id}` : null;
}
