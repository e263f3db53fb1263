import { parse as parseQuery } from 'node:querystring';
import { digitsAt, hasMoreContainersThan } from './json-text';
import type { Scheme } from './scheme';
import type { InboundRequest } from './types';

export const FORM_TYPE = 'application/x-www-form-urlencoded';

/** A request's fields, parsed when the first one is asked for. */
export interface Payload {
  /** The scalar at a path, as text. */
  at: (path: readonly string[]) => string | null;
  /** The same, with the path spelled out and empty text counted as absent. */
  text: (...path: string[]) => string | null;
}

interface Parsed {
  root: unknown;
  /** The JSON that `root` was made from. */
  json?: string;
}

/** A 25 MiB body of nothing but brackets would take a gigabyte to parse. */
const MAX_CONTAINERS = 2_000_000;

const [PLUS, SPACE] = [0x2b, 0x20];

/** Drops a byte order mark, and replaces what is not UTF-8. */
const utf8 = new TextDecoder();

export function isForm(contentType: string | null | undefined): boolean {
  return contentType?.toLowerCase().startsWith(FORM_TYPE) ?? false;
}

export function queryOf(url: string): string {
  return /\?([^#]*)/.exec(url)?.[1] ?? '';
}

function parseJson(json: string): Parsed | null {
  if (hasMoreContainersThan(json, MAX_CONTAINERS)) return null;
  try {
    return { root: JSON.parse(json), json };
  } catch {
    return null;
  }
}

function parseForm(text: string, jsonField: string | undefined): Parsed {
  // Both querystring and replaceAll take seconds over millions of plus signs.
  const fields = parseQuery(utf8.decode(Buffer.from(text).map((byte) => (byte === PLUS ? SPACE : byte))));
  const json = jsonField && fields[jsonField];
  return (typeof json === 'string' && parseJson(json)) || { root: fields };
}

function parseRequest({ method, url, headers, body }: InboundRequest, forms: Scheme['forms']): Parsed {
  if (forms && method === 'GET') return parseForm(queryOf(url), forms.jsonField);
  const text = utf8.decode(body);
  // curl labels JSON as a form unless it is told otherwise.
  if (forms && isForm(headers['content-type']) && !/^\s*[[{]/.test(text))
    return parseForm(text, forms.jsonField);
  return parseJson(text) ?? { root: null };
}

function valueAt(root: unknown, path: readonly string[]): unknown {
  let value = root;
  for (const key of path) {
    if (typeof value !== 'object' || value === null) return undefined;
    // Own and enumerable: neither `constructor` nor an array's `length` is a field.
    if (!Object.prototype.propertyIsEnumerable.call(value, key)) return undefined;
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}

export function readPayload(request: InboundRequest, forms: Scheme['forms']): Payload {
  let parsed: Parsed | undefined;

  function at(path: readonly string[]): string | null {
    parsed ??= parseRequest(request, forms);
    const value = valueAt(parsed.root, path);
    if (typeof value === 'number' && !Number.isSafeInteger(value) && parsed.json)
      return digitsAt(parsed.json, path);
    if (typeof value === 'string') return value;
    return typeof value === 'number' || typeof value === 'boolean' ? String(value) : null;
  }

  return { at, text: (...path) => at(path) || null };
}
