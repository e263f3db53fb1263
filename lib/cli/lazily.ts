/** A command's module is loaded only when it runs, so that one which calls the API does not load the server. */
export function lazily(
  load: () => Promise<{ run: (...args: never[]) => Promise<void> }>,
): (...args: unknown[]) => Promise<void> {
  return async (...args) => (await load()).run(...(args as never[]));
}
