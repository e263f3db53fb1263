// Flags for Node. A process that lives for seconds never earns back what V8's optimisers and their threads cost.

/** For one that carries load. Prisma's WebAssembly, which it runs once for each kind of query, takes longest to optimise. */
export const BRIEFLY_BUSY = ['--no-wasm-tier-up', '--no-wasm-dynamic-tiering', '--single-threaded-gc'];

export const SHORT_LIVED = ['--no-opt', ...BRIEFLY_BUSY];
