import { mistyped } from '@/components/ui/field-error';
import { splitList } from '@/components/ui/form-values';

export function writeSearchFields(fields: Record<string, string>): string {
  return Object.entries(fields)
    .map(([name, path]) => `${name}: ${path}`)
    .join('\n');
}

export function readSearchFields(text: string): Record<string, string> {
  const fields = new Map<string, string>();
  for (const line of splitList(text)) {
    const [, name, path] = /^([^:=\s]+)\s*[:=]\s*(.+)$/.exec(line) ?? [];
    if (!name || !path)
      throw mistyped('search_fields', `“${line}” must be a name and a path, such as email: customer.email.`);
    if (fields.has(name)) throw mistyped('search_fields', `the name ${name} is given twice.`);
    fields.set(name, path);
  }
  return Object.fromEntries(fields);
}
