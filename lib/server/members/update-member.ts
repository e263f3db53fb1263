import { registerTenants } from '@/lib/server/access/tenancy';
import type { UseCase } from '@/lib/server/access/use-case';
import { findMember, grantableTenants, lockMembers, memberView, requireAnAdminLeft } from './member-view';

export const updateMember: UseCase<'updateMember'> = ({ actor, change }, { id, reason, ...input }) =>
  change(async (tx, record) => {
    await lockMembers(tx);
    const before = await findMember(tx, actor, id);
    const roles = [...new Set(input.roles ?? before.roles)];
    const tenants = input.tenants === undefined ? before.tenants : grantableTenants(actor, input.tenants);
    await registerTenants(tx, tenants);
    const member = await tx.member.update({ where: { id }, data: { roles, tenants } });
    if (!actor.tenants) await requireAnAdminLeft(tx);
    const granted = roles.filter((role) => !before.roles.includes(role));
    const removed = before.roles.filter((role) => !roles.includes(role));
    record({ target: member.email, tenants, reason, details: { roles, granted, removed, tenants } });
    return memberView(member);
  });
