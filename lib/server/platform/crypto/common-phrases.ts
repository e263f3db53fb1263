// Stored bytes point into this text, so it can never change. Other phrases need another packing beside it.

const BODY_KEYS = `
  account address amount app_id attributes author avatar_url billing body brand cancelled_at card channel city code company
  completed content count country currency customer customer_id deleted description discount email enabled event event_id
  event_type expires_at first_name html_url invoice items key label last_name line_items links livemode login message metadata
  method number order order_id organization owner payment payment_method phone price product_id quantity reason recipient
  reference sender shipping sku source state subject subscription tags tax text timestamp title total unit_amount url user
  user_id value version action object data status type name created created_at updated_at id`;

const PHRASES = [
  ...BODY_KEYS.trim()
    .split(/\s+/)
    .map((key) => `","${key}":"`),
  '":null,"":false,"":true,"":[],"":{},"":[{"id":"},{"id":"":{"id":"https://api.T00:00:00.000Z","',
  '"x-shopify-topic":"","x-shopify-shop-domain":".myshopify.com","x-shopify-webhook-id":"","x-shopify-hmac-sha256":"',
  '"x-slack-request-timestamp":"","x-slack-signature":"v0=","x-twilio-signature":"',
  '"svix-id":"msg_","svix-timestamp":"","svix-signature":"v1,',
  '"webhook-id":"msg_","webhook-timestamp":"","webhook-signature":"v1,',
  '"user-agent":"Stripe/1.0 (+https://stripe.com/docs/webhooks)","stripe-signature":"t=',
  '"x-github-hook-id":"","x-github-hook-installation-target-type":"repository","x-hub-signature":"sha1=',
  '"user-agent":"GitHub-Hookshot/","x-github-event":"","x-github-delivery":"","x-hub-signature-256":"sha256=',
  '"x-request-id":"","x-real-ip":"","x-forwarded-for":"","x-forwarded-host":"","x-forwarded-proto":"https","traceparent":"00-',
  '"accept":"*/*","accept-encoding":"gzip, deflate","cache-control":"no-cache","connection":"keep-alive","idempotency-key":"',
  '/api/v1/events?type=&tenant=application/x-www-form-urlencoded; charset=utf-8',
  '"}}\n{"{"method":"POST","target":"/in/src_","headers":{"host":"","content-type":"application/json","content-length":"',
];

/** What small requests have in common, and are too short to repeat within themselves. Deflate reaches the end most cheaply. */
export const COMMON_PHRASES: Buffer = Buffer.from(PHRASES.join(''));
