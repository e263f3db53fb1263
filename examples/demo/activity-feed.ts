import { listen } from '@/examples/stage/listen';
import { connectProvider, type Provider } from '@/examples/stage/providers';
import type { Stage } from '@/examples/stage/stage';
import { createReceiver } from '@/lib/receiver';
import { generateSecret } from '@/lib/schemes';

/** A second consumer, which stays healthy throughout. Gives the provider that feeds it. */
export async function connectActivityFeed({ people, consumer: { pool }, cleanup }: Stage): Promise<Provider> {
  const secret = generateSecret('standard');
  await pool.query('CREATE TABLE activity (type text NOT NULL, subject text)');
  const feed = createReceiver({
    name: 'activity-feed',
    pool,
    secrets: [secret],
    handle: ({ db, type, entity_key }) =>
      db.query('INSERT INTO activity VALUES ($1, $2)', [type, entity_key]),
  });

  const admin = people.admin.client;
  const github = await connectProvider(admin, {
    name: 'GitHub',
    scheme: 'github',
    owner: people.commander.email,
  });
  await admin.createEndpoint({
    name: 'activity-feed',
    url: `${await listen(feed.node, cleanup)}/webhooks`,
    secret,
    source_ids: [github.sourceId],
    reports_outcomes: true,
  });
  return github;
}
