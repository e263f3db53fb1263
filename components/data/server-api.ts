import { headers } from 'next/headers';
import { type Client, createClient } from '@/lib/client';
import { CLIENT_ADDRESS_HEADER, consoleBridge } from '@/lib/contracts/console-bridge';

/** The API, called in process as the visitor whose page is being rendered. */
export async function serverApi(): Promise<Client> {
  const incoming = await headers();
  const bridge = consoleBridge();
  return createClient({
    url: bridge.publicUrl,
    headers: Object.fromEntries(
      ['cookie', CLIENT_ADDRESS_HEADER].map((name) => [name, incoming.get(name) ?? '']),
    ),
    fetch: (url, init) => bridge.fetch(new Request(url, init)),
  });
}
