import type { IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import type Next from 'next';
import {
  CLIENT_ADDRESS_HEADER,
  provideConsoleBridge,
  type SignInResult,
} from '@/lib/contracts/console-bridge';
import { Refusal } from '@/lib/domain/refusal';
import { signInWithLink, signInWithPassword, signOut } from '@/lib/server/members/sessions';
import { packageRoot } from '@/lib/server/platform/package-root';
import type { Services } from '@/lib/server/services';
import type { Api } from './api';
import { sessionSecret } from './identify';
import { setConsolePolicy } from './security-headers';

export interface Console {
  handle: (request: IncomingMessage, response: ServerResponse) => Promise<void>;
  close: () => Promise<void>;
}

async function asResult(signingIn: Promise<string>): Promise<SignInResult> {
  try {
    return { sid: await signingIn };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}

/** Only a proxy on this host is believed about who its client is. */
function clientAddress({ socket, headers }: IncomingMessage): string {
  const peer = socket.remoteAddress ?? '';
  const isLocal = /^(::1$|(::ffff:)?127\.)/.test(peer);
  return (isLocal ? headers['x-forwarded-for']?.toString().split(',').at(-1)?.trim() : undefined) ?? peer;
}

/** Starts Next in this process. It renders pages and runs next-auth, and reaches Reprise only through the bridge. */
export async function startConsole(services: Services, api: Api): Promise<Console> {
  const { publicUrl, port, host } = services.config;
  provideConsoleBridge({
    publicUrl,
    sessionSecret: sessionSecret(services),
    fetch: async (request) => api.fetch(request, {}),
    signInWithPassword: (attempt) => asResult(signInWithPassword(services, attempt)),
    signInWithLink: (token) => asResult(signInWithLink(services, token)),
    signOut: (sid) => signOut(services, sid),
  });
  const dev = process.env.NODE_ENV === 'development';
  Object.assign(process.env, {
    NEXTAUTH_URL: publicUrl,
    NEXT_TELEMETRY_DISABLED: '1',
    NODE_ENV: dev ? 'development' : 'production',
  });
  const next = createRequire(import.meta.url)('next') as typeof Next;
  const app = next({ dev, dir: packageRoot, port, hostname: host });
  await app.prepare();
  const render = app.getRequestHandler();
  return {
    handle(request, response) {
      request.headers[CLIENT_ADDRESS_HEADER] = clientAddress(request);
      setConsolePolicy(request, response, dev);
      return render(request, response);
    },
    close: () => app.close(),
  };
}
