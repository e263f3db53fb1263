import { bundle } from './bundle';

/** A worker thread cannot load TypeScript, so tests of transforms run its bundle. */
export default async function setup(): Promise<void> {
  await bundle('transform-thread');
}
