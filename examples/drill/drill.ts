import { type Client, Refusal, type RequestOf, type ResponseOf } from '@/lib/client';
import type { Stage } from '@/examples/stage/stage';
import { until } from '@/examples/stage/until';

export type Observe = (what: string, values: { expected: unknown; observed: unknown }) => void;

export interface Drill {
  title: string;
  run: (stage: Stage, observe: Observe) => Promise<void>;
}

type Selection = ResponseOf<'createSelection'>;

export async function refusalOf(call: Promise<unknown>): Promise<string> {
  try {
    await call;
    return 'allowed';
  } catch (error) {
    if (error instanceof Refusal) return error.code;
    throw error;
  }
}

export function select(
  commander: Client,
  request: Pick<RequestOf<'createSelection'>, 'kind' | 'filter'>,
): Promise<Selection> {
  return commander.createSelection({ incident: 'DRILL-1', reason: 'A drill.', max_count: 10, ...request });
}

/** Gives the run once it has come to rest. */
export async function execute(commander: Client, selection: Selection): Promise<ResponseOf<'getRun'>> {
  let run = await commander.startRun({ selection_id: selection.id, require_digest: selection.digest });
  await until('the run had ended', async () => {
    run = await commander.getRun({ id: run.id });
    return run.status !== 'canary' && run.status !== 'running';
  });
  return run;
}

/** The first column of what the consumer's own database answers. */
export async function stored({ consumer }: Stage, sql: string): Promise<unknown[]> {
  const { rows } = await consumer.pool.query<unknown[]>({ text: sql, rowMode: 'array' });
  return rows.map(([value]) => value);
}
