import { signIn } from 'next-auth/react';

type Proof = { email: string; password: string } | { token: string };

/** Signs in, then loads `destination` afresh, so that nothing of an earlier member stays in memory. */
export async function startSession(proof: Proof, destination: string): Promise<void> {
  const provider = 'token' in proof ? 'link' : 'credentials';
  const result = await signIn(provider, { ...proof, redirect: false, callbackUrl: '/' }).catch(
    () => undefined,
  );
  if (!result) throw new Error('Reprise did not answer. Check your connection and try again.');
  if (result.error) throw new Error(result.error);
  location.replace(destination);
}
