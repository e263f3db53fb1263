import { createHash } from 'node:crypto';
import { html, raw } from 'hono/html';
import { REFUSAL_STATUS } from '@/lib/domain/refusal';
import type { OpenApiDocument } from '@/lib/server/http/openapi-types';
import { fieldList, fieldsOf, type Html, prose } from './fields';
import { type Call, methodBadge, operationArticle } from './operation';
import { STYLE } from './style';

/** The page has no script and loads nothing. Its one style sheet is allowed by its hash. */
export const REFERENCE_POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`,
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join('; ');

function groupsOf({ tags, paths, servers }: OpenApiDocument): { name: string; calls: Call[] }[] {
  const calls = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      path,
      base: (operation.servers ?? servers)[0].url,
    })),
  );
  return tags.map(({ name }) => ({ name, calls: calls.filter((call) => call.tags.includes(name)) }));
}

function menu(title: string, links: [anchor: string, label: Html | string][]): Html {
  const items = links.map(([anchor, label]) => html`<li><a href="#${anchor}">${label}</a></li>`);
  return html`<details name="menu">
    <summary>${title}</summary>
    <ul>
      ${items}
    </ul>
  </details>`;
}

function errorList(): Html {
  const codes = Object.entries(REFUSAL_STATUS);
  const rows = [...new Set(codes.map(([, status]) => status))].map((status) => {
    const names = codes.flatMap(([code, itsStatus]) => (itsStatus === status ? `\`${code}\`` : []));
    return html`<li class="field">
      <b>${status}</b>
      <div class="note">${prose(names.join(' '))}</div>
    </li>`;
  });
  return html`<ul>
    ${rows}
  </ul>`;
}

export function referencePage(document: OpenApiDocument): Html {
  const { info, components } = document;
  const groups = groupsOf(document);
  const schemas = Object.entries(components.schemas);
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>API reference · ${info.title}</title>
        ${raw(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <nav aria-label="Contents">
          <a class="brand" href="#top">${info.title} API</a>
          ${groups.map(({ name, calls }) =>
            menu(
              name,
              calls.map((call) => [call.operationId, html`${methodBadge(call)}${call.path}`]),
            ),
          )}
          ${menu(
            'Schemas',
            schemas.map(([name]) => [`schema-${name}`, name]),
          )}
          <a href="#errors">Errors</a>
        </nav>
        <main id="top">
          <h1>API reference</h1>
          <p class="note">
            Version ${info.version} · <a href="openapi.json">OpenAPI document</a> · <a href="/">Console</a>
          </p>
          ${info.description.split('\n\n').map((paragraph) => html`<p>${prose(paragraph)}</p>`)}
          ${groups.map(
            ({ name, calls }) =>
              html`<h2>${name}</h2>
                ${calls.map(operationArticle)}`,
          )}
          <h2>Schemas</h2>
          ${schemas.map(
            ([name, schema]) =>
              html`<article id="schema-${name}">
                <h3>${name}</h3>
                ${fieldList(fieldsOf(schema, 'answer'), 'answer')}
              </article>`,
          )}
          <h2 id="errors">Errors</h2>
          <p>
            Every call can answer with a <a href="#schema-Failure">Failure</a>, whose code is one of these.
          </p>
          <article>${errorList()}</article>
        </main>
      </body>
    </html>`;
}
