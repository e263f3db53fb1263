export type OnMessage = (head: string, body: Buffer) => void;

/** A whole body and where its message ends, or how long the buffer must be before looking again. */
type Framed = { body: Buffer; end: number } | number;

const BLANK_LINE = Buffer.from('\r\n\r\n');
const CONTENT_LENGTH = /\r\ncontent-length: *(\d+)/i;
const CHUNKED = /\r\ntransfer-encoding: *chunked/i;

function frameChunks(buffer: Buffer, start: number): Framed {
  const chunks: Buffer[] = [];
  for (let at = start; ;) {
    const lineEnd = buffer.indexOf('\r\n', at);
    if (lineEnd < 0) return buffer.length + 1;
    const size = parseInt(buffer.toString('latin1', at, lineEnd), 16);
    if (Number.isNaN(size)) throw new Error('An HTTP chunk has no size.');
    at = lineEnd + 2 + size + 2;
    if (at > buffer.length) return at;
    if (size === 0) return { body: Buffer.concat(chunks), end: at };
    chunks.push(buffer.subarray(lineEnd + 2, at - 2));
  }
}

function frameBody(head: string, buffer: Buffer, start: number): Framed {
  const length = CONTENT_LENGTH.exec(head)?.[1];
  if (length === undefined && CHUNKED.test(head)) return frameChunks(buffer, start);
  const end = start + Number(length ?? 0);
  return end > buffer.length ? end : { body: buffer.subarray(start, end), end };
}

/**
 * Cuts a socket's bytes into HTTP/1.1 requests or responses. Node's own HTTP would take much of the CPU that
 * is being measured.
 */
export function httpReader(onMessage: OnMessage): (chunk: Buffer) => void {
  let held: Buffer[] = [];
  let heldBytes = 0;
  let neededBytes = 0;

  return (chunk) => {
    held.push(chunk);
    heldBytes += chunk.length;
    if (heldBytes < neededBytes) return;

    let buffer = held.length === 1 ? chunk : Buffer.concat(held);
    neededBytes = 0;
    for (let headEnd; (headEnd = buffer.indexOf(BLANK_LINE)) >= 0;) {
      const head = buffer.toString('latin1', 0, headEnd);
      const framed = frameBody(head, buffer, headEnd + BLANK_LINE.length);
      if (typeof framed === 'number') {
        neededBytes = framed;
        break;
      }
      buffer = buffer.subarray(framed.end);
      onMessage(head, framed.body);
    }
    held = buffer.length > 0 ? [buffer] : [];
    heldBytes = buffer.length;
  };
}

export function headersOf(head: string): Record<string, string> {
  const fields = head.matchAll(/\r\n([^:]+): *([^\r]*)/g);
  return Object.fromEntries([...fields].map(([, name = '', value = '']) => [name.toLowerCase(), value]));
}
