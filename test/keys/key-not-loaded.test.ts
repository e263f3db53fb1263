import { expect, test, vi } from 'vitest';
import { KeyNotLoaded } from '@/lib/server/platform/crypto/keyring';
import { faultsOf } from '@/test/seals/support';
import { startTestReprise, type TestReprise } from '@/test/support/reprise';
import {
  addEndpoint,
  GITHUB_SECRET,
  postAsGitHub,
  refusalOf,
  untilCounts,
  WHY,
} from '@/test/support/scenarios';

const EMAIL = 'pat@example.com';

/** As if another process had encrypted what `isNewer` names with a key that this one has yet to load. */
function fallBehind({ services: { keyring } }: TestReprise, isNewer: (context: string) => boolean) {
  const decrypt = keyring.decrypt.bind(keyring);
  return vi.spyOn(keyring, 'decrypt').mockImplementation((sealed, context) => {
    if (isNewer(context)) throw new KeyNotLoaded(keyring.newestId + 1);
    return decrypt(sealed, context);
  });
}

async function withAnswerThatNames(redaction_paths: string[] = []) {
  const reprise = await startTestReprise();
  const api = reprise.owner;
  const source = await api.createSource({
    name: 'shop',
    scheme: 'github',
    secret: GITHUB_SECRET,
    search_fields: { email: 'email' },
    redaction_paths,
  });
  await addEndpoint(reprise, { source_ids: [source.id] }, { body: `Owner: ${EMAIL}` });
  await postAsGitHub(source.url, '{"n":1}');
  await untilCounts(api, { delivered: 1 });
  const { id } = await reprise.db.event.findFirstOrThrow({ where: { source_id: { not: null } } });
  return { reprise, api, source, eventId: id };
}

test('an erasure does not pass over an answer whose key is still to be loaded', async () => {
  const { reprise, api } = await withAnswerThatNames();
  const subject = { by: 'field', field: 'email', value: EMAIL } as const;
  const behind = fallBehind(reprise, (context) => context.startsWith('response:'));
  expect(await refusalOf(api.previewErasure(subject))).toBe('unavailable');
  behind.mockRestore();
  expect(await api.previewErasure(subject)).toMatchObject({ elsewhere: [{ part: 'answers', events: 1 }] });
});

test('a payload whose key is still to be loaded is not reported as changed', async () => {
  const { reprise, eventId } = await withAnswerThatNames();
  fallBehind(reprise, (context) => context === eventId);
  await expect(faultsOf(reprise, { payloads: true })).rejects.toThrow(KeyNotLoaded);
});

test.each([[[]], [['email']]])(
  'a backfill does not take an event past its filter for want of a key, with %j redacted',
  async (redacted) => {
    const { reprise, api, source, eventId } = await withAnswerThatNames(redacted);
    const { endpoint } = await addEndpoint(reprise, {
      name: 'later',
      source_ids: [source.id],
      content_filter: [{ path: 'n', operator: 'in', values: ['2'] }],
    });
    const dryRun = () =>
      api.createSelection({ ...WHY, kind: 'backfill', filter: { endpoint_id: [endpoint.id] }, max_count: 9 });
    const behind = fallBehind(reprise, (context) => context === eventId);
    expect(await refusalOf(dryRun())).toBe('unavailable');
    behind.mockRestore();
    expect(await dryRun()).toMatchObject({ count: 0, excluded: { filtered_out: 1 } });
  },
);
