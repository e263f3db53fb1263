/** Set by the server to the client's address, whatever the client sent. */
export const CLIENT_ADDRESS_HEADER = 'x-reprise-client-address';

/** The cookie that next-auth writes and the API reads. Its token's `sid` is all that it holds. */
export function sessionCookieName(publicUrl: string): string {
  return publicUrl.startsWith('https:') ? '__Secure-reprise.session' : 'reprise.session';
}

export const SESSION_LIFETIME_SECONDS = 12 * 3600;

export type SignInResult = { sid: string } | { refusal: string };

/** All that the console's server side knows of Reprise. */
export interface ConsoleBridge {
  publicUrl: string;
  sessionSecret: string;
  /** The API, called in process. */
  fetch: (request: Request) => Promise<Response>;
  signInWithPassword: (attempt: {
    email: string;
    password: string;
    address: string;
  }) => Promise<SignInResult>;
  signInWithLink: (token: string) => Promise<SignInResult>;
  signOut: (sid: string) => Promise<void>;
}

// Next bundles its own copy of every module, so the two sides meet on the global object.
const BRIDGE = Symbol.for('reprise.console-bridge');
const shared = globalThis as { [BRIDGE]?: ConsoleBridge };

export function provideConsoleBridge(bridge: ConsoleBridge): void {
  shared[BRIDGE] = bridge;
}

export function consoleBridge(): ConsoleBridge {
  const bridge = shared[BRIDGE];
  if (!bridge) throw new Error('The console runs inside `reprise serve`, not by itself.');
  return bridge;
}
