import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withOutcome } from '../support/consumer';
import {
  afterOutage,
  allDeliveries,
  approvedSelection,
  publish,
  untilCounts,
  withEndpoint,
} from '../support/scenarios';
import { shellFor } from './cli';

const SELECT = 'reprise select --incident inc-1 --reason outage';
const execute = ({ id, digest }: { id: string; digest: string }, flags = '--rate 1000') =>
  `reprise execute ${id} --digest ${digest} ${flags}`;

test("a spreadsheet's ids select the same as a filter, and what is not an id stops the command", async () => {
  const { reprise, api } = await afterOutage(3);
  const shell = shellFor(reprise);
  const ids = (await allDeliveries(api)).map(({ id }) => id);
  const { digest } = await shell.json(`${SELECT} --status failed --max-count 3`);

  const rows = [...ids, ids[0]!].map((id) => `"Café; Ltd";"${id.toUpperCase()}"`);
  writeFileSync(
    join(shell.cwd, 'ids.csv'),
    ['\uFEFFFailed;', ';', 'Customer;Delivery ID', ...rows, ''].join('\r\n'),
  );
  expect(await shell.json(`${SELECT} --ids-file ids.csv`)).toMatchObject({ count: 3, digest });
  expect(await shell.json(`reprise deliveries --ids | ${SELECT} --ids-file -`)).toMatchObject({ digest });

  const mistyped = [ids[0], ids[1]!.slice(0, -1), `dlv_${'0'.repeat(32)}`].join('\n');
  expect(await shell.failure(`${SELECT} --ids-file -`, mistyped)).toMatch(
    /line 2: .* not a delivery id.*Nothing was selected/s,
  );
  expect((await api.listSelections({})).items).toHaveLength(3);
  const { stdout, stderr } = await shell.ok(`${SELECT} --ids-file - --skip-invalid --json`, mistyped);
  expect(JSON.parse(stdout).count).toBe(1);
  expect(stderr).toMatch(/line 2: .*1 left out \(unknown_id\).*Not found: dlv_0{32}/s);

  expect(await shell.failure(`${SELECT} --ids-file missing.csv`)).toContain(
    'Cannot read missing.csv: no such file',
  );
  expect(await shell.failure(`${SELECT} --ids-file ids.csv --status failed`)).toContain(
    'takes no filter flags',
  );
  expect(await shell.failure(`${SELECT} --status failed`)).toContain('--max-count');
  expect(await shell.failure(`${SELECT} --max-count 2`)).toMatch(/3.*selection_too_large/);
});

test('a decision needs a second person and the digest', async () => {
  const { reprise } = await afterOutage(1);
  const shell = shellFor(reprise, { APPROVER: (await reprise.as('approver')).token });
  const { id, digest } = await shell.json(`${SELECT} --max-count 1`);
  const asApprover = 'REPRISE_TOKEN=$APPROVER reprise';
  expect(await shell.failure(`reprise approve ${id} --digest ${digest}`)).toContain('self_approval');
  expect(await shell.failure(`${asApprover} approve ${id} --digest sha256:0`)).toContain('digest_mismatch');
  const rejected = await shell.json(`${asApprover} reject ${id} --digest ${digest} --comment 'Too early'`);
  expect(rejected).toMatchObject({ status: 'rejected', comment: 'Too early' });
});

test('a held run ends the wait with its reason, and a new canary lets it finish', async () => {
  const { reprise, consumer } = await afterOutage(5);
  consumer.reply = (request) => (request.json().n === 0 ? 500 : 200);
  const shell = shellFor(reprise);
  const held = await shell.run(execute(await approvedSelection(reprise), '--rate 1000 --canary 1 --json'));
  const run = JSON.parse(held.stdout);
  expect(run.status).toBe('paused');
  expect(held.code).toBe(1);
  expect(held.stderr).toContain(`error: ${run.id} is paused: ${run.pause_reason}`);
  expect((await shell.ok(`reprise run show ${run.id}`)).stdout).toContain(`reprise run redraw ${run.id}`);

  const { stdout, stderr } = await shell.ok(`reprise run redraw ${run.id} --follow --json`);
  expect(JSON.parse(stdout)).toMatchObject({ status: 'completed', counts: { accepted: 4, quarantined: 1 } });
  expect(stderr).toContain('warning: 1 quarantined');
});

test('a run that completes without recovering everything fails', async () => {
  const { reprise, consumer } = await afterOutage(3);
  consumer.reply = (request) => (request.json().n === 2 ? withOutcome('rejected', 'schema') : 200);
  const script = execute(await approvedSelection(reprise), '--rate 1000 --canary 1');
  expect(await shellFor(reprise).failure(script)).toContain(
    'not everything was recovered: 0 exhausted, 1 rejected',
  );
});

test("a rebuild's canary ends the wait until a person confirms it", async () => {
  const { reprise, api } = await withEndpoint({ replay_policy: 'rebuild_safe' });
  await publish(api, 3);
  await untilCounts(api, { delivered: 3 });
  const shell = shellFor(reprise);
  const script = execute(await approvedSelection(reprise, { kind: 'rebuild' }), '--rate 1000 --canary 1');
  expect(await shell.failure(script)).toContain('waits for a person to confirm its canary');
  const [id] = await shell.json('reprise runs --unfinished --ids');
  const run = await shell.json(`reprise run confirm ${id} --reason 'The row changed' --follow`);
  expect(run).toMatchObject({ status: 'completed', counts: { accepted: 3 } });
});

test('a wait outlasts a restart and ends at a pause; the run can be tuned, resumed and cancelled', async () => {
  const { reprise } = await afterOutage(3);
  const shell = shellFor(reprise);
  const { id } = await shell.json(execute(await approvedSelection(reprise), '--rate 0.01 --no-follow'));
  const waiting = shell.start(`exec reprise run show ${id} --follow`);
  await expect.poll(() => waiting.output.stderr).toContain('Following');
  await reprise.restart();

  await shell.ok(`reprise run pause ${id} --reason 'Billing is deploying'`);
  expect(await waiting.ended).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/error: .* is paused: .*Billing is deploying/),
  });
  const tuned = await shell.json(`reprise run tune ${id} --rate 0.02 --max-error-rate 0.1`);
  expect(tuned).toMatchObject({
    rate_per_second: 0.02,
    breaker: { max_error_rate: 0.1, max_duplicate_rate: 0.5 },
  });
  expect((await shell.json(`reprise run resume ${id}`)).status).not.toBe('paused');
  expect(await shell.failure(`reprise run cancel ${id}`)).toContain('--drain');
  expect(await shell.json(`reprise run cancel ${id} --drain revert`)).toMatchObject({
    status: 'cancelled',
    drain: 'revert',
  });
});

test('a hold for a changed endpoint gives the command that an approver runs', async () => {
  const { reprise, api, consumer, endpoint } = await afterOutage(3);
  const shell = shellFor(reprise, { REPRISE_TOKEN: (await reprise.as('approver')).token });
  const { id: selection_id, digest } = await approvedSelection(reprise);
  const { id } = await api.startRun({ selection_id, require_digest: digest, rate_per_second: 0.01 });
  await api.updateEndpoint({ id: endpoint.id, url: `${consumer.url}/moved` });
  await api.tuneRun({ id, rate_per_second: 1000 });
  const { stdout } = await shell.run(`reprise run show ${id} --follow`);
  await shell.ok(/reprise run accept-change .*/.exec(stdout)![0]);
  expect(await shell.json(`reprise run show ${id} --follow`)).toMatchObject({ status: 'completed' });
});

test('probe, retry and flush', async () => {
  const { reprise, api, consumer, endpoint } = await afterOutage(1);
  const shell = shellFor(reprise);
  consumer.probeReply = 503;
  const failed = await shell.run(`reprise probe ${endpoint.id} --json`);
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringMatching(/probe of ep_\w+ failed: .*503/) });
  expect(JSON.parse(failed.stdout)).toMatchObject({ ok: false, status_code: 503 });

  const [delivery] = await allDeliveries(api);
  const retry = `reprise retry ${delivery!.id} --incident INC-1 --reason outage`;
  expect(await shell.json(retry)).toMatchObject({ id: delivery!.id, status: 'pending' });
  await untilCounts(api, { delivered: 1 });
  expect(await shell.failure(retry)).toContain('not_replayable');

  await api.updateEndpoint({ id: endpoint.id, retry_schedule: [3600] });
  consumer.reply = 503;
  await publish(api, 1);
  await expect.poll(() => allDeliveries(api, { status: ['pending'] })).toMatchObject([{ attempts: 1 }]);
  consumer.reply = 200;
  expect(await shell.json(`reprise flush ${endpoint.id}`)).toMatchObject({ flushed: 1 });
  await untilCounts(api, { delivered: 2 });
});
