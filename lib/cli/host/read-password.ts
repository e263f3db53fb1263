import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { password } from '@/lib/contracts/access';
import { parseInput } from '@/lib/server/access/parse-input';

export interface PasswordOptions {
  passwordStdin?: boolean;
}

export async function readPassword({ passwordStdin }: PasswordOptions): Promise<string | null> {
  if (!passwordStdin) return null;
  const typed = (await text(process.stdin)).replace(/\r?\n$/, '');
  return parseInput(z.object({ password }), { password: typed }).password;
}

export function describeLink(url: string | null): string {
  return url ? `\nThey choose their password at this one-time link:\n\n  ${url}\n` : '';
}
