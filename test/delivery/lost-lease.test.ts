import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startConsumer } from '../support/consumer';
import { onlyDelivery, publish, untilCounts, withEndpoint } from '../support/scenarios';

/** Longer than a worker may send without a heartbeat. */
const LAPSE_MS = 5500;

test('an ordered delivery that is begun before its worker’s lease lapses does not leave after it', async () => {
  let giveToken = (): void => undefined;
  const given = new Promise<void>((resolve) => (giveToken = resolve));
  const tokens = await startConsumer(async () => {
    await given;
    const body = JSON.stringify({ access_token: 'a-token', token_type: 'Bearer', expires_in: 3600 });
    return { headers: { 'content-type': 'application/json' }, body };
  });
  const { reprise, api, consumer } = await withEndpoint({
    ordering: 'endpoint',
    timeout_ms: 30_000,
    skip_probe: true,
    oauth2: { token_url: tokens.url, client_id: 'reprise', client_secret: 'a client secret' },
  });
  await publish(api, 1);
  await expect.poll(() => tokens.received).toHaveLength(1);

  // To the worker, a heartbeat that waits is the same as having been frozen.
  await reprise.db.$transaction(
    async (tx) => {
      await tx.$queryRaw`SELECT id FROM workers FOR NO KEY UPDATE`;
      await sleep(LAPSE_MS);
      giveToken();
      await expect.poll(async () => (await onlyDelivery(api)).attempts_log).toHaveLength(1);
      expect(consumer.received).toHaveLength(0);
    },
    { timeout: 60_000 },
  );

  await untilCounts(api, { delivered: 1 });
  expect(consumer.received).toHaveLength(1);
  expect((await onlyDelivery(api)).attempts_log).toMatchObject([
    { error_class: 'interrupted' },
    { status_code: 200 },
  ]);
});
