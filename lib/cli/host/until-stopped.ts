/** Resolves at the first SIGINT or SIGTERM. Later ones are ignored: under npm, one Ctrl-C arrives twice. */
export function untilStopped(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve());
  });
}
