'use client';

import { type ComponentProps, type ReactNode, useEffect, useState } from 'react';
import { useCan, useMe } from '@/components/data/member';
import { useApi } from '@/lib/client/hooks';
import { tenant } from '@/lib/contracts/fields';
import { unusedTenantWarning } from '@/lib/wording/unused';
import { Field } from './field';
import { splitList } from './form-values';
import { Input } from './input';

const TYPING_PAUSE_MS = 300;

interface Props extends Pick<ComponentProps<'input'>, 'readOnly' | 'placeholder'> {
  /** An optional list, separated by commas. */
  many?: boolean;
  hint?: string;
  defaultValue?: string;
  onChange?: (typed: string) => void;
}

/** Any name makes a tenant, so it warns of one that nothing uses, or that is not the member's. */
export function TenantField({ many = false, hint, onChange, ...input }: Props): ReactNode {
  const [typed, setTyped] = useState('');
  const [settled, setSettled] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setSettled(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const names = splitList(settled).filter((name) => tenant.safeParse(name).success);
  const enabled = useCan('endpoints.read') && names.length > 0;
  const inUse = useApi('findTenants', { names }, { enabled }).data;
  const own = useMe().tenants;
  const foreign = own && names.find((name) => !own.includes(name));
  const warning = foreign
    ? `You have no access to the tenant “${foreign}”, only to ${own.join(', ')}.`
    : inUse && names.map((name) => unusedTenantWarning(name, inUse)).find(Boolean);
  return (
    <Field
      name={many ? 'tenants' : 'tenant'}
      label={many ? 'Tenants' : 'Tenant'}
      optional={many}
      hint={
        warning ? (
          <span role="status" className="text-warn">
            {warning}
          </span>
        ) : (
          hint
        )
      }
    >
      <Input
        {...input}
        required={!many}
        onChange={({ target }) => {
          setTyped(target.value);
          onChange?.(target.value);
        }}
      />
    </Field>
  );
}
