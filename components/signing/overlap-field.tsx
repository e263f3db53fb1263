'use client';

import type { ReactNode } from 'react';
import { Field } from '@/components/ui/field';
import { formatDuration } from '@/components/ui/format';
import { Select } from '@/components/ui/input';

const OVERLAPS = [3600, 86_400, 7 * 86_400];

export function OverlapField({ defaultSeconds, hint }: { defaultSeconds: number; hint: string }): ReactNode {
  return (
    <Field name="overlap_seconds" label="The previous secret" hint={hint}>
      <Select defaultValue={defaultSeconds}>
        <option value={0}>Stops at once</option>
        {OVERLAPS.map((seconds) => (
          <option key={seconds} value={seconds}>
            Stays in use for {formatDuration(seconds * 1000)}
          </option>
        ))}
      </Select>
    </Field>
  );
}
