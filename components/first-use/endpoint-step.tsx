'use client';

import type { ReactNode } from 'react';
import { Snippet } from '@/components/ui/copy';
import { Disclosure } from '@/components/ui/disclosure';
import { Field } from '@/components/ui/field';
import { Form, FormError, SubmitButton } from '@/components/ui/form';
import { Input } from '@/components/ui/input';
import type { Mutation } from '@/lib/client/hooks';
import type { Source } from '@/lib/contracts/sources';
import { TRIAL_CONSUMER, TRIAL_CONSUMER_URL } from './snippets';

export function EndpointStep({
  source,
  create,
}: {
  source: Source;
  create: Mutation<'createEndpoint'>;
}): ReactNode {
  return (
    <Form
      error={create.error}
      busy={create.isPending || create.isSuccess}
      onSubmit={(values) =>
        create.mutate({
          name: values.text('name'),
          url: values.text('url'),
          tenant: source.tenant,
          source_ids: [source.id],
        })
      }
    >
      <div className="grid gap-4 sm:grid-cols-[1fr_2fr]">
        <Field name="name" label="Endpoint name">
          <Input required maxLength={200} placeholder="e.g. billing" />
        </Field>
        <Field name="url" label="URL">
          <Input type="url" required className="font-mono" placeholder="https://example.com/webhooks" />
        </Field>
      </div>
      <FormError />
      <SubmitButton>Create endpoint</SubmitButton>
      <Disclosure title="Nothing to deliver to yet?">
        <p className="text-muted">
          Run this on the machine that runs Reprise, and enter{' '}
          <code className="text-xs text-ink">{TRIAL_CONSUMER_URL}</code> above. It prints whatever it gets.
        </p>
        <Snippet label="the command" code={TRIAL_CONSUMER} />
      </Disclosure>
    </Form>
  );
}
