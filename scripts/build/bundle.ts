import { build, type BuildOptions } from 'esbuild';
import { packageRoot } from '../../lib/server/platform/package-root';
import { writeAtomically } from './write-atomically';

async function bundle(options: BuildOptions): Promise<void> {
  const { outputFiles } = await build({
    absWorkingDir: packageRoot,
    bundle: true,
    packages: 'external',
    platform: 'node',
    target: 'node20',
    format: 'esm',
    outdir: 'dist',
    logLevel: 'silent',
    ...options,
    write: false,
  });
  for (const file of outputFiles) await writeAtomically(file.path, file.contents);
}

export function bundleTransformThread(): Promise<void> {
  return bundle({ entryPoints: ['lib/server/outbound/transform/transform-thread.ts'] });
}
