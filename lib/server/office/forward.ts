import { Agent, type IncomingHttpHeaders, type IncomingMessage, request as send } from 'node:http';
import { pipeline } from 'node:stream';
import { CLIENT_ADDRESS_HEADER } from '@/lib/contracts/console-bridge';
import { type Address, type Handler, LIMITS } from '@/lib/server/http/server';

/** Only a proxy on this host is believed about who its client is. */
function clientAddress({ socket, headers }: IncomingMessage): string {
  const peer = socket.remoteAddress ?? '';
  const isLocal = /^(::1$|(::ffff:)?127\.)/.test(peer);
  return (isLocal ? headers['x-forwarded-for']?.toString().split(',').at(-1)?.trim() : undefined) ?? peer;
}

/** These speak of one connection, and Node writes each connection's own. */
const HOP_HEADERS = new Set(['connection', 'keep-alive', 'expect', 'upgrade']);

const passedOn = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.has(name)));

/** Streams a request to the office and its answer back. Whichever side is cut off cuts off the other. */
export function forwardTo(address: Address): Handler {
  // With a timeout, Node drops an idle connection before the server's announced limit would.
  const agent = new Agent({ keepAlive: true, timeout: LIMITS.keepAliveTimeout });
  return (request, response) =>
    new Promise((resolve) => {
      const headers = { ...passedOn(request.headers), [CLIENT_ADDRESS_HEADER]: clientAddress(request) };
      const { method, url: path } = request;
      const onward = send({ ...address, agent, method, path, headers }, (answer) => {
        const { 'transfer-encoding': _, ...answered } = passedOn(answer.headers);
        response.writeHead(answer.statusCode ?? 500, answered);
        pipeline(answer, response, () => resolve());
      });
      const cutOff = (): void => {
        onward.destroy();
        request.socket.destroy();
        resolve();
      };
      request.on('error', cutOff).pipe(onward.on('error', cutOff));
      response.on('close', () => response.writableFinished || cutOff());
    });
}
