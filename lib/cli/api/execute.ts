import { connect } from '@/lib/cli/connect';
import { type FollowOptions, printRun } from './follow-run';
import { tuningOf, type TuningOptions } from './tuning';

interface Options extends FollowOptions, TuningOptions {
  digest: string;
  canary?: number;
  breakGlass?: boolean;
}

export async function run(id: string, options: Options): Promise<void> {
  const api = connect();
  const started = await api.startRun({
    selection_id: id,
    require_digest: options.digest,
    canary: options.canary,
    break_glass: options.breakGlass,
    ...tuningOf(options),
  });
  await printRun(api, started, options);
}
