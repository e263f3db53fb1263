import { requireAllTenants } from '@/lib/server/access/tenancy';
import type { UseCase } from '@/lib/server/access/use-case';
import { lock } from '@/lib/server/platform/database';
import { currentPolicy } from './current-policy';

export const updatePolicy: UseCase<'updatePolicy'> = ({ actor, change, now }, { reason, ...changes }) =>
  change(async (tx, record) => {
    requireAllTenants(actor);
    await lock(tx, 'policy');
    const before = await currentPolicy(tx);
    const policy = {
      ...before,
      ...changes,
      retention_classes: { ...before.retention_classes, ...changes.retention_classes },
      version: before.version + 1,
      changed_by: actor.name,
      created_at: now,
    };
    await tx.policy.create({ data: policy });
    record({ target: 'policy', tenants: [], reason, details: { version: policy.version, changes } });
    return policy;
  });
