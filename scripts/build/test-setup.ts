import { existsSync } from 'node:fs';
import { bundleTransformThread } from './bundle';

/** A worker thread cannot load TypeScript, so tests of transforms run its bundle. */
export default async function setup(): Promise<void> {
  if (existsSync('lib/server/outbound/transform/transform-thread.ts')) await bundleTransformThread();
}
