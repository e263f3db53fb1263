import { Refusal } from '@/lib/domain/refusal';

/** What a 422 says about one field. Its message is `field: problem`, with `; ` between fields. */
export function fieldError(error: Error | null, field: string): string | null {
  if (!(error instanceof Refusal) || error.code !== 'invalid_request') return null;
  for (const part of error.message.split('; ')) {
    const [, path = '', problem = ''] = /^`?([\w.[\]-]+)`?:? (.+)$/s.exec(part) ?? [];
    if (path === field || path.startsWith(`${field}.`))
      return problem.charAt(0).toUpperCase() + problem.slice(1);
  }
  return null;
}
