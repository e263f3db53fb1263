import { isInteger, parse } from 'lossless-json';
import { Rejection } from './rejection';

const MAY_HOLD_UNSAFE_INTEGER = /(?:^|[\s,:[-])\d{16}/;

function parseNumber(digits: string): number | bigint {
  return isInteger(digits) && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(digits);
}

/** As `JSON.parse`, but an integer that a number would round comes as a BigInt. */
export function parseJson(body: Buffer): unknown {
  const text = new TextDecoder().decode(body);
  try {
    if (!MAY_HOLD_UNSAFE_INTEGER.test(text)) return JSON.parse(text);
    return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
  } catch {
    throw new Rejection('invalid_json');
  }
}
