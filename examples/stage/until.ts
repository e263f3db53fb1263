import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@/lib/client';

const PATIENCE_MS = 45_000;

export async function until(what: string, holds: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Waited ${PATIENCE_MS / 1000} s in vain until ${what}.`);
    await sleep(50);
  }
}

export function untilSettled(client: Client, endpointId: string): Promise<void> {
  return until('no delivery was pending', async () => {
    return (await client.countDeliveries({ endpoint_id: [endpointId] })).pending === 0;
  });
}
