import fc from 'fast-check';
import { expect, test } from 'vitest';
import { headersOf, httpReader } from './http-reader';

const piece = fc.array(fc.constantFrom('\r\n', '\r\n\r\n', '0', 'ÿ', 'content-length: 9'), { minLength: 1 });
const message = fc.record({ pieces: fc.array(piece.map((parts) => parts.join(''))), chunked: fc.boolean() });

function encode({ pieces, chunked }: { pieces: string[]; chunked: boolean }) {
  const body = pieces.join('');
  const framing = chunked ? 'Transfer-Encoding: chunked' : `Content-Length: ${body.length}`;
  const head = `HTTP/1.1 200 OK\r\n${framing}`;
  const chunks = [...pieces, ''].map((text) => `${text.length.toString(16)}\r\n${text}\r\n`).join('');
  return { head, body, wire: `${head}\r\n\r\n${chunked ? chunks : body}` };
}

function read(wire: string, step: number) {
  const seen: { head: string; body: string }[] = [];
  const push = httpReader((head, body) => seen.push({ head, body: body.toString('latin1') }));
  for (let at = 0; at < wire.length; at += step) push(Buffer.from(wire.slice(at, at + step), 'latin1'));
  return seen;
}

test('messages come out whole, however the bytes are cut', () => {
  fc.assert(
    fc.property(fc.array(message), fc.integer({ min: 1, max: 500 }), (messages, step) => {
      const encoded = messages.map(encode);
      const seen = read(encoded.map(({ wire }) => wire).join(''), step);
      expect(seen).toEqual(encoded.map(({ head, body }) => ({ head, body })));
    }),
    { seed: 1 },
  );
});

test('a message with no length has no body, and an unfinished one is held back', () => {
  const wire = 'HTTP/1.1 204 No Content\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 3\r\n\r\nab';
  expect(read(wire, 1000)).toEqual([{ head: 'HTTP/1.1 204 No Content', body: '' }]);
});

test('headers are named in lower case, and keep their colons', () => {
  expect(headersOf('POST / HTTP/1.1\r\nHost: 127.0.0.1:80\r\nWebhook-Id:a')).toEqual({
    host: '127.0.0.1:80',
    'webhook-id': 'a',
  });
});
