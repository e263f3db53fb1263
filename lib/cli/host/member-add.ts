import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { type OutputOptions, printResult } from '@/lib/cli/output';
import { invitedMember, memberGrant, password as passwordField } from '@/lib/contracts/access';
import { parseInput } from '@/lib/server/access/parse-input';
import { addMember } from '@/lib/server/members/add-member';
import { onHost } from './on-host';

interface Options extends OutputOptions {
  role: string[];
  tenant?: string[];
  passwordStdin?: boolean;
}

export async function run(email: string, options: Options): Promise<void> {
  const grant = parseInput(memberGrant, { email, roles: options.role, tenants: options.tenant });
  const typed = options.passwordStdin ? (await text(process.stdin)).replace(/\r?\n$/, '') : null;
  const { password } = parseInput(z.object({ password: passwordField.nullable() }), { password: typed });
  const member = z.encode(
    invitedMember,
    await onHost('member.added', (context) => addMember(context, grant, password)),
  );
  const invitation = member.invitation_url
    ? `\nThey choose their password at this one-time link:\n\n  ${member.invitation_url}\n`
    : '';
  printResult(options, member, `Added ${member.email} as ${member.roles.join(', ')}.${invitation}`);
}
