/** The endpoint's transform: a Stripe-style event, with its amount in cents, becomes billing's invoice. */
export const INVOICE_TRANSFORM = `function transform(payload) {
  const invoice = payload.data.object;
  return {
    id: invoice.id,
    email: invoice.customer_email,
    status: invoice.status,
    total: invoice.total / 100,
    currency: invoice.currency,
  };
}
`;
