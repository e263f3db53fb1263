import { bundle, presentEntries } from './bundle';

/** A worker thread cannot load TypeScript, so tests of transforms run its bundle. */
export default async function setup(): Promise<void> {
  if (presentEntries().includes('transform-thread')) await bundle('transform-thread');
}
