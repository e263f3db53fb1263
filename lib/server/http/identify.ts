import { createRequire } from 'node:module';
import { parse as parseCookies } from 'hono/utils/cookie';
import type * as Jwt from 'next-auth/jwt';
import { sessionCookieName } from '@/lib/contracts/console-bridge';
import { Refusal } from '@/lib/domain/refusal';
import type { Actor } from '@/lib/server/access/actor';
import { authenticateKey, authenticateSession, bearerToken } from '@/lib/server/access/authenticate';
import type { Platform } from '@/lib/server/platform/platform';

// next-auth 4 is CommonJS, and names its exports in a way that Node's `import` does not see.
const { decode } = createRequire(import.meta.url)('next-auth/jwt') as typeof Jwt;

export interface Caller {
  method: string;
  header: (name: string) => string | undefined;
}

export function sessionSecret({ keyring }: Platform): string {
  return keyring.current('session').export().toString('base64');
}

/** A browser sends the cookie with any site's request, so a change must also come from the console's own origin. */
function requireOwnOrigin({ config }: Platform, { method, header }: Caller): void {
  const origin = header('origin');
  const isOwn =
    origin === config.publicUrl || (origin !== undefined && URL.parse(origin)?.host === header('host'));
  const site = header('sec-fetch-site') ?? 'none';
  // A read can be an audited view of a payload, which another site must not be able to order either.
  if (method === 'GET' ? site === 'none' || site === 'same-origin' : isOwn) return;
  throw new Refusal('forbidden', 'A request with a session must come from the console. Programs use a key.');
}

/** Who is calling: the key in `Authorization`, else the console's session. */
export async function identify(platform: Platform, caller: Caller): Promise<Actor> {
  const authorization = caller.header('authorization');
  const name = sessionCookieName(platform.config.publicUrl);
  const token = parseCookies(caller.header('cookie') ?? '', name)[name];
  // A proxy's Basic credentials may come along with a session.
  if (!token || /^Bearer /i.test(authorization ?? ''))
    return (await authenticateKey(platform, bearerToken(authorization))).actor;

  const claims = await decode({ token, secret: sessionSecret(platform) }).catch(() => null);
  const actor = await authenticateSession(platform, typeof claims?.sid === 'string' ? claims.sid : '');
  requireOwnOrigin(platform, caller);
  return actor;
}
