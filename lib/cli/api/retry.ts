import { connect } from '@/lib/cli/connect';
import { type OutputOptions, printResult } from '@/lib/cli/output';

export async function run(
  id: string,
  options: OutputOptions & { incident?: string; reason?: string },
): Promise<void> {
  const { incident, reason } = options;
  const delivery = await connect().retryDelivery({ id, incident, reason });
  printResult(options, delivery, `${id} is pending again. See how it went with: reprise deliveries ${id}`);
}
