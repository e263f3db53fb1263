import { html } from 'hono/html';
import type { JsonSchema } from '@/lib/server/http/openapi-schemas';

/** `html` escapes every value that it is given. */
export type Html = ReturnType<typeof html>;

export interface Field {
  name: string;
  schema: JsonSchema;
  /** Such as `required`. */
  mark?: string;
}

const asSchema = (part: unknown): JsonSchema | undefined =>
  typeof part === 'object' && part !== null ? (part as JsonSchema) : undefined;

const alternatives = (schema: JsonSchema): JsonSchema[] | undefined => schema.anyOf ?? schema.oneOf;

/** Descriptions mark code with backticks. */
export function prose(text = ''): Html {
  return html`${text.split('`').map((part, index) => (index % 2 ? html`<code>${part}</code>` : part))}`;
}

export const idPrefixOf = ({ pattern = '' }: JsonSchema): string | undefined =>
  /^\^([a-z]+_)\[0-9a-f]/.exec(pattern)?.[1];

export function typeOf(schema: JsonSchema): Html {
  const name = schema.$ref?.split('/').at(-1);
  if (name) return html`<a href="#schema-${name}">${name}</a>`;
  const options = alternatives(schema);
  if (options) return html`${options.map((option, index) => html`${index > 0 && ' or '}${typeOf(option)}`)}`;
  if (schema.type === 'array') return html`list of ${typeOf(asSchema(schema.items) ?? {})}`;
  const values = asSchema(schema.additionalProperties);
  if (values) return html`map of ${typeOf(values)}`;
  if (schema.format === 'date-time') return html`time`;
  const prefix = idPrefixOf(schema);
  return html`${prefix ? `${prefix} id` : [schema.type ?? 'anything'].flat().join(' or ')}`;
}

/** What a list, a map or a choice holds in the end. */
function leavesOf(schema: JsonSchema): JsonSchema[] {
  const inner = asSchema(schema.items) ?? asSchema(schema.additionalProperties);
  return (alternatives(schema) ?? (inner && [inner]))?.flatMap(leavesOf) ?? [schema];
}

function rulesOf(schema: JsonSchema): string {
  const leaves = leavesOf(schema);
  const values = leaves.flatMap((leaf) => leaf.enum ?? (leaf.const === undefined ? [] : [leaf.const]));
  const { minimum = 0, maximum, maxLength } = leaves[0] ?? {};
  const number = (value: number): string => value.toLocaleString('en');
  const rules = [
    values.length > 0 && values.map((value) => `\`${String(value)}\``).join(' '),
    maximum !== undefined && `${number(minimum)} to ${number(maximum)}.`,
    maxLength !== undefined && `Up to ${number(maxLength)} characters.`,
    schema.maxItems !== undefined && `Up to ${number(schema.maxItems)} items.`,
    schema.default !== undefined && `By default \`${JSON.stringify(schema.default)}\`.`,
  ];
  return rules.filter(Boolean).join(' ');
}

/** In a request, what matters is which fields are required; in an answer, which may be missing. */
export function fieldsOf(schema: JsonSchema, side: 'request' | 'answer'): Field[] {
  return leavesOf(schema).flatMap(({ properties = {}, required = [] }) =>
    Object.entries(properties).map(([name, part]) => {
      const [ifRequired, ifNot] = side === 'request' ? ['required', undefined] : [undefined, 'optional'];
      return { name, schema: asSchema(part) ?? {}, mark: required.includes(name) ? ifRequired : ifNot };
    }),
  );
}

export function fieldList(fields: Field[], side: 'request' | 'answer'): Html | null {
  if (fields.length === 0) return null;
  const rows = fields.map(({ name, schema, mark }) => {
    const note = [schema.description, rulesOf(schema)].filter(Boolean).join(' ');
    return html`<li>
      <div class="field">
        <div><b>${name}</b> <span class="type">${typeOf(schema)}</span> ${mark && html`<i>${mark}</i>`}</div>
        <div class="note">${prose(note)}</div>
      </div>
      ${fieldList(fieldsOf(schema, side), side)}
    </li>`;
  });
  return html`<ul class="fields">
    ${rows}
  </ul>`;
}
