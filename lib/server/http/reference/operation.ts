import { html } from 'hono/html';
import type { JsonSchema } from '@/lib/server/http/openapi-schemas';
import type { Content, Operation } from '@/lib/server/http/openapi-types';
import { type Field, fieldList, fieldsOf, type Html, idPrefixOf, prose, typeOf } from './fields';

export interface Call extends Operation {
  method: string;
  path: string;
  /** What goes before the path. */
  base: string;
}

const jsonOf = (content?: Content): JsonSchema | undefined => content?.['application/json']?.schema;

function placeholder(schema: JsonSchema): unknown {
  if (schema.type === 'array') return [placeholder(schema.items as JsonSchema)];
  if (schema.type === 'integer' || schema.type === 'number') return schema.minimum ?? 1;
  if (schema.type === 'boolean') return true;
  if (schema.$ref ?? schema.type === 'object') return {};
  return schema.enum?.[0] ?? `${idPrefixOf(schema) ?? ''}…`;
}

/** The smallest call: only what is required. */
function example({ method, base, path, security, parameters = [], requestBody }: Call): string {
  const query = parameters.filter((parameter) => parameter.in === 'query' && parameter.required);
  const address = [base + path, query.map(({ name }) => `${name}=…`).join('&')].filter(Boolean).join('?');
  const body = jsonOf(requestBody?.content);
  const required = fieldsOf(body ?? {}, 'request').filter(({ mark }) => mark);
  const json = JSON.stringify(
    Object.fromEntries(required.map(({ name, schema }) => [name, placeholder(schema)])),
  );
  const lines = [
    `curl ${method === 'GET' ? '' : `-X ${method} `}'${address}'`,
    !security && '-H "Authorization: Bearer $REPRISE_TOKEN"',
    requestBody && "-H 'Content-Type: application/json'",
    requestBody && (body ? `-d '${json}'` : '--data-binary @payload.json'),
  ];
  return lines.filter(Boolean).join(' \\\n  ');
}

function part(heading: string | Html, fields: Field[]): Html | null {
  return fields.length > 0
    ? html`<h4>${heading}</h4>
        ${fieldList(fields, 'request')}`
    : null;
}

function request({ parameters = [], requestBody }: Call): Html {
  const inPlace = (place: string): Field[] =>
    parameters
      .filter((parameter) => parameter.in === place)
      .map(({ name, schema, description, required }) => ({
        name,
        schema: { ...schema, description },
        mark: required ? 'required' : undefined,
      }));
  const body = jsonOf(requestBody?.content);
  return html`${part('Path', inPlace('path'))} ${part('Query', inPlace('query'))}
  ${part('Headers', inPlace('header'))}
  ${body ? part('Body', fieldsOf(body, 'request')) : requestBody && html`<h4>Body <span>raw bytes</span></h4>`}`;
}

function answers({ responses }: Call): Html[] {
  return Object.entries(responses).flatMap(([status, response]) => {
    if ('$ref' in response) return [];
    const whole = jsonOf(response.content);
    if (!whole)
      return html`<h4>Answer ${status} <span>${'*/*' in response.content ? 'a file' : 'text'}</span></h4>`;
    const data = whole.properties?.data as JsonSchema | undefined;
    const isPage = (whole.properties?.meta as JsonSchema | undefined)?.$ref?.endsWith('/PageMeta');
    const kind = data && html`<span><code>data</code>: ${typeOf(data)}${isPage && ', in pages'}</span>`;
    return html`<h4>Answer ${status} ${kind}</h4>
      ${fieldList(fieldsOf(data ?? whole, 'answer'), 'answer')}`;
  });
}

export function methodBadge({ method }: Call): Html {
  return html`<span class="method ${method.toLowerCase()}">${method}</span>`;
}

export function operationArticle(call: Call): Html {
  const { operationId, summary, description, base, path, security } = call;
  const prefix = new URL(base).pathname.replace(/\/$/, '');
  return html`<article id="${operationId}">
    <h3>
      <a href="#${operationId}">${methodBadge(call)} <span class="prefix">${prefix}</span>${path}</a>
    </h3>
    <p>${prose(summary)}.</p>
    <p class="note">
      ${prose(description ?? (security && 'Needs no key.'))}
      ${prefix && html`In the client: <code>${operationId}</code>.`}
    </p>
    <pre>${example(call)}</pre>
    ${request(call)} ${answers(call)}
  </article>`;
}
