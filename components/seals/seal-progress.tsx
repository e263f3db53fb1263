'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Definition, Definitions } from '@/components/ui/definitions';
import { Loaded } from '@/components/ui/error-state';
import { formatCount } from '@/components/ui/format';
import { GatedButton } from '@/components/ui/gated-button';
import { Card, Section } from '@/components/ui/page';
import { Time } from '@/components/ui/time';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import type { SealStatus } from '@/lib/contracts/seals';
import { saveJson } from './save-json';

function Progress({ sealed_through, unsealed, sealed_at }: SealStatus['events']): ReactNode {
  const waiting = unsealed > 0 && ` ${formatCount(unsealed)} newer to go.`;
  if (!sealed_at) return <>None sealed yet.{waiting}</>;
  return (
    <>
      Sealed up to number {formatCount(sealed_through)}, <Time value={sealed_at} relative />.{waiting}
    </>
  );
}

export function SealProgress(): ReactNode {
  const status = useApi('getSealStatus', {}, { live: true });
  const checkpoint = useApiMutation('getCheckpoint', {
    onSuccess: (signed) => saveJson(`reprise-checkpoint-${signed.at.replace(/\W/g, '')}.json`, signed),
  });
  return (
    <Section
      title="Seals"
      description={
        <>
          <code>reprise audit verify</code> finds a changed, removed or inserted record. Keep a checkpoint
          elsewhere, and it finds a rewritten chain too.
        </>
      }
      actions={
        <GatedButton
          permission="audit.read"
          busy={checkpoint.isPending}
          onClick={() => checkpoint.mutate({})}
        >
          <Download />
          Download a checkpoint
        </GatedButton>
      }
    >
      <Card>
        <Loaded query={status}>
          {({ events, attempts, last_checkpoint }) => (
            <Definitions>
              <Definition term="Events">
                <Progress {...events} />
              </Definition>
              <Definition term="Attempts">
                <Progress {...attempts} />
              </Definition>
              <Definition term="Last checkpoint">
                {last_checkpoint ? (
                  <>
                    Entry {formatCount(last_checkpoint.seq)} of the audit trail,{' '}
                    <Time value={last_checkpoint.at} relative />.
                  </>
                ) : (
                  'None yet. The audit trail gets one for each hour in which something happens.'
                )}
              </Definition>
            </Definitions>
          )}
        </Loaded>
      </Card>
    </Section>
  );
}
