import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Client } from '@/lib/client';
import { bytesOf, unzip } from '@/test/evidence/support';
import { startTestReprise } from '@/test/support/reprise';
import {
  addEndpoint,
  allDeliveries,
  approvedSelection,
  execute,
  GITHUB_SECRET,
  onlyDelivery,
  postAsGitHub,
  untilCounts,
  untilRun,
  WHY,
} from '@/test/support/scenarios';

const github = { name: 'github', scheme: 'github', secret: GITHUB_SECRET } as const;
const reason = 'Support ticket';

// No id, time or sentence has one of these letters, so one that shows is a leak, however the value was cut or turned.
const PRIVATE_LETTERS = Array.from('бгджзлпфцчшщэюя');
const letters = (minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...PRIVATE_LETTERS), minLength, maxLength });
const privateText = fc.oneof(
  letters(1, 3),
  letters(4, 12),
  fc
    .tuple(letters(1, 6), fc.constantFrom('@', ' ', '"', '\n', '&'), letters(1, 6))
    .map((parts) => parts.join('')),
);

const TRANSFORMS = [
  '[p]',
  '{ moved: secret, open: p.open }',
  '{ [first]: true, open: p.open }',
  '{ line: `${p.open}: ${first.toUpperCase()}` }',
  '{ end: first.slice(-2), letters: [...first].reverse() }',
  '{ query: encodeURIComponent(JSON.stringify(p)), key: event.entity_key }',
  '{ codes: [...first].map((letter) => letter.charCodeAt(0)), next: p.pin + 1 }',
  '(() => { throw new Error(`No good: ${first} in ${JSON.stringify(p)}`) })()',
];

const ECHOES: ((body: string) => string)[] = [
  (body) => body,
  (body) => JSON.stringify({ error: `Cannot take ${body}` }),
  (body) => `Refused: ${body.toUpperCase()}`,
  (body) => body.replace(/[^\0-~]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`),
  (body) => `See /errors?body=${encodeURIComponent(body)}`,
  (body) => Buffer.from(body).toString('base64'),
  (body) => body.repeat(300),
];

const scenario = fc.record({
  keys: fc.array(fc.constantFrom('data', 'card', '0', 'a b'), { minLength: 1, maxLength: 3 }),
  starred: fc.nat(4),
  first: privateText,
  others: fc.array(fc.oneof(privateText, fc.boolean(), fc.dictionary(fc.constant('in'), privateText))),
  pin: fc.integer({ min: 100, max: 999 }),
  // Whether the path is redacted only after the event was stored with it as this field.
  field: fc.constantFrom(null, 'entity_path', 'type_path', 'id_path', 'sequence_path'),
});

/** Everything that can be read of these events, but for the unredacted downloads. */
async function everyAnswer(api: Client, ticket: string) {
  const answers: unknown[] = [];
  for (const { id, event_id } of await allDeliveries(api))
    answers.push(
      await api.getDelivery({ id, include: 'payload', reason }),
      await api.getEventRequest({ id: event_id, reason }),
      await api.lookUp({ q: id }),
      await api.lookUp({ q: event_id }),
    );
  for (const { id, run_id, kind } of (await api.listSelections({})).items) {
    answers.push(await api.getSelection({ id }), await api.listSelectionItems({ id }));
    if (run_id)
      answers.push(
        await api.listRunEntities({ id: run_id }),
        await (await api.exportRunEntities({ id: run_id })).text(),
      );
    if (kind === 'rebuild') answers.push(await api.getSelectionDiff({ id, reason }));
  }
  const evidence = await unzip(await bytesOf(api.exportIncidentEvidence({ ticket })));
  return [
    ...answers,
    ...[...evidence.values()].filter(isUtf8).map(String),
    await (await api.exportDeliveries({})).text(),
    await api.listEvents({ limit: 1000 }),
    await api.getDeliveryFacets({}),
    await api.listDeadLetters({}),
    await api.listQuarantine({}),
    await api.listAlerts({}),
    await api.listAudit({ limit: 1000 }),
    await api.getIncident({ ticket }),
    await api.getOverview({}),
  ];
}

function leaksIn(answer: unknown): string[] {
  const text = JSON.stringify(answer).toLowerCase();
  const decoded = (JSON.stringify(answer).match(/[A-Za-z\d+/]{8,}/g) ?? [])
    .filter((run) => /[A-Z]/.test(run))
    .map((run) => Buffer.from(run, 'base64').toString())
    .filter((run) => !run.slice(0, -1).includes('\uFFFD'));
  return PRIVATE_LETTERS.flatMap((letter) => [
    letter,
    encodeURIComponent(letter).toLowerCase(),
    `\\u0${letter.charCodeAt(0).toString(16)}`,
    `[${letter.charCodeAt(0)}`,
  ]).filter((spelling) => text.includes(spelling) || decoded.some((run) => run.includes(spelling)));
}

test('whatever the payload, path, transform and response, only the unredacted download has a redacted value', async () => {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const cases = [];
  for (const [n, { keys, starred, first, others, pin, field }] of fc
    .sample(scenario, { seed: 14, numRuns: 16 })
    .entries()) {
    const payload = {
      open: 'visible',
      pin,
      root: keys.reduceRight<unknown>((in_, key) => ({ [key]: in_ }), { first, others }),
    };
    const redaction_paths = [
      'pin',
      ['root', ...keys.map((key, at) => (at === starred ? '*' : key))].join('.'),
    ];
    const source = await api.createSource({
      ...github,
      ...(field ? { [field]: ['root', ...keys, 'first'].join('.') } : { redaction_paths }),
    });
    const transform = `function transform(p, event) {
      const secret = ${JSON.stringify(keys)}.reduce((node, key) => node[key], p.root), { first } = secret;
      return ${TRANSFORMS[n % TRANSFORMS.length]}
    }`;
    const echo = ECHOES[n % ECHOES.length]!;
    const reply = ({ body }: { body: Buffer }) => ({ status: 500, body: echo(body.toString()) });
    const settings = { source_ids: [source.id], retry_schedule: [], skip_probe: true };
    const { endpoint } = await addEndpoint(reprise, { ...settings, transform }, reply);
    await addEndpoint(reprise, settings, reply);
    const { data } = await postAsGitHub(source.url, JSON.stringify(payload));
    await postAsGitHub(source.url, JSON.stringify(payload), { secret: 'wrong' });
    cases.push({
      source,
      endpoint,
      redaction_paths,
      transform,
      first,
      pin,
      event_id: data.id,
      echo,
      payload,
    });
  }
  await untilCounts(api, { pending: 0 });
  const { endpoint: recovered } = cases[0]!;
  const selection = await approvedSelection(reprise, { filter: { status: ['failed'] }, max_count: 100 });
  await api.cancelRun({ id: (await execute(api, selection)).id, drain: 'finish' });
  for (const { event_id, echo, payload } of cases) {
    const [{ id } = { id: '' }] = await allDeliveries(api, { event_id, status: ['failed'] });
    if (id)
      await api.reportOutcome({
        id,
        result: 'rejected',
        detail: echo(JSON.stringify(payload)).slice(0, 4096),
      });
  }
  await api.updateEndpoint({ id: recovered.id, transform: cases[0]!.transform.replace('[p]', '[[first]]') });
  await api.createSelection({
    ...WHY,
    kind: 'rebuild',
    filter: { endpoint_id: [recovered.id] },
    max_count: 9,
  });
  for (const { source, redaction_paths } of cases) await api.updateSource({ id: source.id, redaction_paths });

  const answers = await everyAnswer(api, WHY.incident);
  for (const { endpoint, event_id, transform, first, pin } of cases) {
    answers.push(await api.previewTransform({ id: endpoint.id, event_id, transform, reason }));
    expect(await allDeliveries(api, { entity_key: first })).toEqual([]);
    expect(await allDeliveries(api, { type: [first] })).toEqual([]);
    expect((await api.listAttempts({ endpoint_id: endpoint.id, type: [first] })).items).toEqual([]);
    expect((await api.listEvents({ event_key: first })).items).toEqual([]);
    expect(await api.lookUp({ q: `"${first}"` })).toEqual([]);
    for (const { id } of await allDeliveries(api, { event_id })) {
      const { payload, transform_error, outcome_detail, attempts_log } = await api.getDelivery({
        id,
        include: 'payload',
        reason,
      });
      const texts = [
        payload,
        transform_error,
        outcome_detail,
        ...attempts_log.map(({ response }) => response),
      ];
      expect(texts.join()).not.toMatch(new RegExp(`${pin}|${pin + 1}`));
      expect(leaksIn(await (await api.getUnredactedDelivery({ id, reason })).json())).not.toEqual([]);
    }
  }
  for (const answer of answers) expect(leaksIn(answer), JSON.stringify(answer).slice(0, 3000)).toEqual([]);
});

test('what a transform makes without the redacted values is shown, and its preview works on them but cannot read them', async () => {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const source = await api.createSource({ ...github, redaction_paths: ['data.card'] });
  const transform = `function transform({ id, data: { card } }) {
    return { id, cvc: card.cvc, name: card.name, fee: card.limit.toFixed(2), at: card.email.split('@')[1].trim(),
      born: new Date(card.born).toISOString() }
  }`;
  const { endpoint } = await addEndpoint(reprise, { source_ids: [source.id], transform }, { body: 'Stored' });
  const cards = [
    { cvc: '987', name: 'Ann', limit: 5, email: 'ann@example.com', born: '1990-04-01', vip: true },
    { cvc: '1234', name: 'Bo Li', limit: 7.5, email: 'b@x.org', born: '1961-12-30', vip: false },
  ];
  const events: string[] = [];
  for (const card of cards)
    events.push((await postAsGitHub(source.url, JSON.stringify({ id: 7, data: { card } }))).data.id);
  await untilCounts(api, { delivered: 2 });

  const masked = '{"id":7,"cvc":"*","name":"*","fee":"*","at":"*","born":"*"}'.replaceAll('*', '[redacted]');
  const { id } = await onlyDelivery(api, { event_id: events[0]! });
  await api.reportOutcome({ id, result: 'rejected', failure_class: 'bad_cvc:987' });
  expect(await api.getDelivery({ id, include: 'payload', reason })).toMatchObject({
    payload: masked,
    attempts_log: [{ response: 'Stored' }],
    outcome: { failure_class: 'redacted' },
  });
  expect(await (await api.getUnredactedDelivery({ id, reason: 'A dispute' })).json()).toMatchObject({
    payload: expect.stringContaining('"cvc":"987"'),
    outcomes: [{ result: 'rejected', detail: 'bad_cvc:987' }],
  });
  expect((await api.listAudit({ action: ['payload.downloaded_unredacted'] })).items).toMatchObject([
    { target: id, reason: 'A dispute' },
  ]);

  const previews = (code: string) =>
    Promise.all(
      events.map(async (event_id) => {
        const { after, error } = await api.previewTransform({
          id: endpoint.id,
          event_id,
          transform: code,
          reason,
        });
        return { after, error };
      }),
    );
  expect(await previews(transform)).toEqual(Array(2).fill({ after: masked, error: null }));
  for (const probe of [
    'return [card.cvc === "987", card.cvc.length === 3, card.limit < 6, card.vip]',
    'if (card.name[0] === "A") throw new Error(card.name); return 1',
    'throw new Error(card.email)',
  ]) {
    const [one, other] = await previews(`function transform({ data: { card } }) { ${probe} }`);
    expect(one).toEqual(other);
  }
});

test('a key that a scheme read is masked once its path is redacted, and shown again once it is not', async () => {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const source = await api.createSource(github);
  await addEndpoint(reprise, { source_ids: [source.id] });
  await addEndpoint(reprise);
  const { data } = await postAsGitHub(source.url, '{"issue":{"id":70707}}', { event: 'issues' });
  const keyOf = async () => (await api.getEvent({ id: data.id })).entity_key!;
  const key = await keyOf();
  expect(key).toContain('70707');
  await api.updateSource({ id: source.id, redaction_paths: ['issue'] });
  expect(await keyOf()).toBe('[redacted]');
  expect(await api.previewErasure({ by: 'entity_key', value: key })).toMatchObject({ events: 1 });

  await api.publishEvent({ type: 'note', entity_key: key, payload: '{}' });
  expect((await api.listEvents({ entity_of: data.id })).items).toMatchObject([{ id: data.id }]);
  expect(await allDeliveries(api, { entity_of: data.id })).toMatchObject([{ event_id: data.id }]);

  // As after an upgrade, when only the backfill looks.
  await reprise.db.maskedField.deleteMany();
  await api.updateSource({ id: source.id, search_fields: { other: 'other' } });
  await reprise.jobs.run('backfill-search-fields');
  expect(await keyOf()).toBe('[redacted]');
  await api.updateSource({ id: source.id, redaction_paths: ['sender'] });
  expect(await keyOf()).toBe(key);
});

test("a backfill's count and dry run never try a redacted value, and its run does", async () => {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const source = await api.createSource({ ...github, redaction_paths: ['cvc'] });
  for (const cvc of ['987', '123']) await postAsGitHub(source.url, JSON.stringify({ cvc }));
  const { endpoint, consumer } = await addEndpoint(reprise, {
    source_ids: [source.id],
    content_filter: [{ path: 'cvc', operator: 'in', values: ['987'] }],
  });
  const filter = { endpoint_id: [endpoint.id] };
  expect(await api.countSelectable({ ...filter, kind: 'backfill' })).toMatchObject({
    count: 2,
    exact: false,
  });
  const selection = await approvedSelection(reprise, { kind: 'backfill', filter, max_count: 2 });
  expect(selection).toMatchObject({ count: 2, warnings: [{ code: 'undecided', count: 2 }] });
  await untilRun(api, await execute(api, selection), 'completed');
  expect(consumer.received.map(({ json }) => json())).toEqual([{ cvc: '987' }]);
});
