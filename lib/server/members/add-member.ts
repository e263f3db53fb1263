import { newId } from '@/lib/domain/ids';
import { Refusal } from '@/lib/domain/refusal';
import type { Context, InputOf, OutputOf, UseCase } from '@/lib/server/access/use-case';
import { issueLink } from './links';
import { grantableTenants, lockMembers, memberView } from './member-view';
import { hashPassword } from './passwords';
import { registerTenants } from '@/lib/server/access/tenancy';

/** Only a host command gives a password; anyone else invites. A revoked member can be added again, afresh. */
export async function addMember(
  context: Context,
  { email, roles, ...input }: InputOf<'inviteMember'>,
  password: string | null,
): Promise<OutputOf<'inviteMember'>> {
  const tenants = grantableTenants(context.actor, input.tenants);
  const password_hash = password === null ? null : await hashPassword(password);
  return context.change(async (tx, record) => {
    await lockMembers(tx);
    if (await tx.member.findFirst({ where: { email, revoked_at: null } })) {
      throw new Refusal('conflict', `${email} is already a member.`);
    }
    await registerTenants(tx, tenants);
    const grant = { roles: [...new Set(roles)], tenants, password_hash, revoked_at: null };
    const member = await tx.member.upsert({
      where: { email },
      create: { ...grant, id: newId(context.now), email, created_at: context.now },
      update: grant,
    });
    record({ target: email, tenants, details: { roles: member.roles, granted: member.roles, tenants } });
    const invitation_url = password_hash ? null : await issueLink(context, tx, 'invitation', member.id);
    return { ...memberView(member), invitation_url };
  });
}

export const inviteMember: UseCase<'inviteMember'> = (context, input) => addMember(context, input, null);
