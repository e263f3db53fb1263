export const TRIAL_CONSUMER_URL = 'http://127.0.0.1:4000/';

export const TRIAL_CONSUMER = `node -e "http.createServer((q, s) => q.on('end', () => s.end()).pipe(process.stdout)).listen(4000, '127.0.0.1')"`;

export const VERIFY_SIGNATURE = `import { Webhook } from 'standardwebhooks';

const webhook = new Webhook(process.env.WEBHOOK_SECRET);
const payload = webhook.verify(rawBody, request.headers); // throws on a bad signature`;
