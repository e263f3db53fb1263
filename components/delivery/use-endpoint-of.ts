import { useApi } from '@/lib/client/hooks';
import type { DeliveryDetail } from '@/lib/contracts/deliveries';
import type { Endpoint } from '@/lib/contracts/endpoints';

/** Through the list, because asking for an endpoint that has been deleted is an error. */
export function useEndpointOf(
  { endpoint_id, endpoint_name, tenant }: DeliveryDetail,
  enabled = true,
): Endpoint | undefined {
  const namesakes = useApi(
    'listEndpoints',
    { name: endpoint_name, tenant: [tenant] },
    { enabled, live: true },
  );
  return namesakes.data?.items.find(({ id }) => id === endpoint_id);
}
