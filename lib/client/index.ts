export type { RequestOf, ResponseOf, RouteName } from '@/lib/contracts/routes';
export { Refusal, type RefusalCode } from '@/lib/domain/refusal';
export {
  type CallOptions,
  type Client,
  type ClientOptions,
  createClient,
  type Publication,
} from './create-client';
export { everyItem } from './every-item';
