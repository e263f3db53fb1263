export interface Piece {
  kind: 'key' | 'string' | 'literal' | 'layout';
  text: string;
}

const TOKEN = /"[^"\\]*(?:\\.?[^"\\]*)*"?|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;

/** Deeper levels are not indented further, or the output would grow with the square of the depth. */
const MAX_INDENT = 24;

/**
 * Lays out JSON, or the start of it, by changing only the space between its tokens. Parsing it would round
 * large numbers, drop duplicate keys and rewrite escapes.
 */
export function formatJson(json: string): Piece[] {
  const tokens = json.match(TOKEN) ?? [];
  let depth = 0;
  const newLine = (step: number): string => `\n${'  '.repeat(Math.min((depth += step), MAX_INDENT))}`;

  return tokens.map((token, index): Piece => {
    if (token.startsWith('"')) return { kind: tokens[index + 1] === ':' ? 'key' : 'string', text: token };
    if (token === '{' || token === '[') return { kind: 'layout', text: token + newLine(1) };
    if (token === '}' || token === ']') return { kind: 'layout', text: newLine(-1) + token };
    if (token === ',') return { kind: 'layout', text: token + newLine(0) };
    if (token === ':') return { kind: 'layout', text: ': ' };
    return /^[{[]/.test(token)
      ? { kind: 'layout', text: token.replace(/\s/g, '') }
      : { kind: 'literal', text: token };
  });
}
