import { HOST } from '@/lib/server/access/actor';
import { type Context, createContext } from '@/lib/server/access/use-case';
import { startReprise } from '@/lib/server/main';
import { readConfig } from '@/lib/server/platform/config';

/** Runs `work` against the database, whether or not `serve` is running. Its changes are audited as `host`. */
export async function onHost<T>(action: string, work: (context: Context) => Promise<T>): Promise<T> {
  const { services, stop } = await startReprise(readConfig(process.env), {});
  try {
    return await work(createContext(services, HOST, action));
  } finally {
    await stop();
  }
}
