// Loaded before Reprise. It moves this process's clock when its parent says so, and leaves the machine's alone.
let skewMs = 0;
process.on('message', (milliseconds) => (skewMs = milliseconds));
process.channel.unref();

const now = (RealDate) => RealDate.now() + skewMs;
globalThis.Date = new Proxy(Date, {
  construct: (RealDate, args, newTarget) =>
    Reflect.construct(RealDate, args.length > 0 ? args : [now(RealDate)], newTarget),
  get: (RealDate, name) => (name === 'now' ? () => now(RealDate) : Reflect.get(RealDate, name)),
});
