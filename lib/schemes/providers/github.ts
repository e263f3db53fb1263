import { headerMac } from '../header-mac';
import { passedOn, toHeaderValue } from '../header-text';
import { entityKey, splitAction, withAction } from '../naming';
import type { Payload } from '../payload';
import { PROBE_TYPE, type Scheme } from '../scheme';

/** The most specific first: a review's payload also holds its repository. */
const SUBJECTS = [
  'pull_request',
  'issue',
  'discussion',
  'release',
  'check_run',
  'check_suite',
  'workflow_job',
  'workflow_run',
  'deployment',
];
const OWNERS = ['repository', 'organization', 'installation'];

function entityOf({ text }: Payload, event: string | undefined): string | null {
  const ref = event === 'push' && text('ref');
  if (ref) return entityKey(entityKey('repository', text('repository', 'id')), ref);
  const kind = SUBJECTS.find((name) => text(name, 'id')) ?? OWNERS.find((name) => text(name, 'id'));
  return kind ? entityKey(kind, text(kind, 'id')) : null;
}

export const github: Scheme = {
  authenticator: (secrets) => {
    const sha256 = headerMac(
      { header: 'X-Hub-Signature-256', prefix: 'sha256=', template: '{body}', encoding: 'hex' },
      secrets,
    );
    const sha1 = headerMac(
      { header: 'X-Hub-Signature', prefix: 'sha1=', template: '{body}', encoding: 'hex', algorithm: 'sha1' },
      secrets,
    );
    return {
      verify: sha256.verify,
      // GitHub sends both, and older handlers check only the SHA-1.
      sign: (message, described, now) =>
        sha256.sign(message, sha1.sign(message, described, now).headers, now),
    };
  },
  forms: { jsonField: 'payload' },
  read: (headers, payload) => ({
    type: withAction(headers['x-github-event'], payload.text('action')),
    event_key: headers['x-github-delivery'],
    entity_key: entityOf(payload, headers['x-github-event']),
  }),
  describe: (message) => ({
    'x-github-event': message.type === PROBE_TYPE ? 'ping' : toHeaderValue(splitAction(message.type).name),
    'x-github-delivery': message.id,
    ...passedOn(message, /^x-github-/),
  }),
  sample: ({ type }) =>
    type === PROBE_TYPE || type === 'ping'
      ? {
          zen: 'Replay only what was recorded.',
          hook_id: 1,
          hook: { id: 1, type: 'Repository', events: ['*'] },
        }
      : { action: splitAction(type).action, repository: { id: 1, full_name: 'example/example' } },
  exampleType: 'issues.opened',
};
