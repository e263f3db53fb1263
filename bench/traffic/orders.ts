const WORDS =
  `amber basket birch blanket bottle brass candle canvas cedar ceramic charcoal classic copper cotton
  denim desk double folding garden glass granite harbour indigo jacket kettle kitchen lamp large leather linen
  maple marble meadow mirror narrow oak olive outdoor pillow pocket porcelain ribbed river round saddle scarf
  shelf silver slate small spruce steel stone striped summer table timber travel velvet walnut willow winter
  wool woven`.split(/\s+/);

/** Park and Miller's generator: the same seed gives the same order on every machine. */
function randomBelow(seed: number): (limit: number) => number {
  let state = ((seed + 1) * 1_000_003) % 2_147_483_647;
  return (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
}

/** A shop's webhook, exactly `bytes` long as JSON. Its ids, amounts and words compress as real ones do. */
export function orderEvent(seed: number, bytes: number): object {
  const below = randomBelow(seed);
  const several = (count: number, make: () => string | undefined, gap: string): string =>
    Array.from({ length: count }, make).join(gap);
  const words = (count: number, gap = ' '): string => several(count, () => WORDS[below(WORDS.length)], gap);
  const id = (prefix: string): string => `${prefix}_${several(20, () => below(36).toString(36), '')}`;
  const time = (): string => new Date(Date.UTC(2026, 0, 1) + below(2_000_000_000) * 10).toISOString();

  const order = {
    action: ['created', 'paid', 'shipped', 'refunded'][below(4)],
    id: id('ord'),
    created_at: time(),
    updated_at: time(),
    // Gives the event an entity key, as most real ones have.
    organization: { id: 10_000_000 + below(90_000_000), login: words(2, '-') },
    customer: { id: id('cus'), name: words(2), email: `${words(2, '.')}@example.com` },
    shipping: {
      street: `${below(900) + 1} ${words(2)} road`,
      city: words(1),
      postcode: String(below(99_999)),
    },
    payment: { id: id('pay'), method: 'card', amount: below(500_000), currency: 'usd', captured: true },
    items: [] as object[],
    note: '',
  };

  let room = bytes - JSON.stringify(order).length;
  for (;;) {
    const item = {
      id: id('itm'),
      sku: `${words(1).toUpperCase()}-${below(100_000)}`,
      title: words(4),
      quantity: below(5) + 1,
      unit_amount: below(20_000),
    };
    const size = JSON.stringify(item).length + Math.min(order.items.length, 1);
    if (size > room) break;
    order.items.push(item);
    room -= size;
  }
  order.note = words(room).slice(0, room);
  return order;
}
