const UNSEEN = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\uFEFF]/gu;
const CONTROL_PICTURES = 0x2400;
const BYTES_PER_LINE = 16;

const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, '0');

/** Shows the characters that a browser would hide, or that would reorder the text around them. */
export function visibleText(text: string): string {
  return text.replace(UNSEEN, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : `‹U+${hex(code, 4).toUpperCase()}›`;
  });
}

export function hexDump(bytes: Uint8Array): string {
  return Array.from({ length: Math.ceil(bytes.length / BYTES_PER_LINE) }, (_, line) => {
    const offset = line * BYTES_PER_LINE;
    const row = [...bytes.subarray(offset, offset + BYTES_PER_LINE)];
    const digits = row.map((byte) => hex(byte, 2)).join(' ');
    const letters = row
      .map((byte) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '.'))
      .join('');
    return `${hex(offset, 8)}  ${digits.padEnd(BYTES_PER_LINE * 3)} ${letters}`;
  }).join('\n');
}
