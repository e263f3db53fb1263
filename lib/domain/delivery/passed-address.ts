// A provider may call a source's URL with a sub-path and a query. A handler gets both, after its own path and query.

import { THROUGH_SOURCE } from '@/lib/domain/providers/source-path';

export interface PassedAddress {
  /** Empty, or it starts with a slash. */
  subPath: string;
  /** Each `name=value` as it was written. */
  parameters: string[];
}

const AFTER_SOURCE = new RegExp(`${THROUGH_SOURCE}([^?#]*)(?:[?]([^#]*))?`);
const CREDENTIAL = /^(?:(?:access|auth|api)[-_]?)?token$|^api[-_]?key$|^(?:client[-_]?)?secret$|^password$/i;
const ESCAPE = /%([\da-f]{2})|%u([\da-f]{4})/gi;
const MAX_DECODINGS = 4;

/** One character for each escaped byte. */
const decodeBytes = (text: string): string =>
  text.replace(ESCAPE, (_, byte?: string, wide?: string) =>
    String.fromCharCode(parseInt(byte ?? wide ?? '', 16)),
  );

export const nameOfParameter = (parameter: string): string =>
  new URLSearchParams(parameter).keys().next().value ?? '';

export const isCredentialParameter = (name: string): boolean => CREDENTIAL.test(name);

/**
 * Whether any server could read a part of it as `..`. Some decode twice, take a backslash for a slash, fold wide
 * characters, or ignore spaces and what follows a semicolon.
 */
export function climbsOut(subPath: string): boolean {
  if (subPath === '') return false;
  let text = subPath;
  for (let round = 0; text.search(ESCAPE) >= 0; round++) {
    if (round === MAX_DECODINGS) return true;
    text = decodeBytes(text);
  }
  // An overlong spelling of an ASCII character.
  if (/[\xc0\xc1][\x80-\xbf]|\xe0[\x80-\x9f]/.test(text)) return true;
  const decoded = new TextDecoder().decode(Uint8Array.from(text, (byte) => byte.charCodeAt(0)));
  return [text, decoded].some((reading) =>
    /[/\\]\.\.[. ]*(?:[/\\;?#]|$)/.test(
      reading
        .normalize('NFKC')
        .replace(/[\t\r\n]/g, '')
        .replaceAll('\0', ';'),
    ),
  );
}

/** What follows the source's own path in `target`, which may be a whole URL. */
export function subPathOf(target: string): string {
  const subPath = AFTER_SOURCE.exec(target)?.[1] ?? '';
  return subPath === '/' ? '' : subPath;
}

/** Null where there is nothing to pass on. */
export function passedAddress(target: string): PassedAddress | null {
  const [, rest, query] = AFTER_SOURCE.exec(target) ?? [];
  if (!rest && !query) return null;
  const parameters = (query ? query.split('&') : []).filter(
    (one) => !isCredentialParameter(nameOfParameter(one)),
  );
  const subPath = subPathOf(target);
  // Intake refuses such a one. This holds whatever else has stored it.
  const passed = { subPath: climbsOut(subPath) ? '' : subPath, parameters };
  return passed.subPath || parameters.length > 0 ? passed : null;
}

/** The endpoint's own parameters stay as they are: one of the same name is not added. */
export function withPassedAddress(own: URL, { subPath, parameters }: PassedAddress): URL {
  const url = new URL(own);
  if (subPath) url.pathname = own.pathname.replace(/\/$/, '') + subPath;
  const added = parameters.filter((one) => !own.searchParams.has(nameOfParameter(one)));
  if (added.length > 0) url.search = `?${[own.search.slice(1) || [], added].flat().join('&')}`;
  return url;
}
