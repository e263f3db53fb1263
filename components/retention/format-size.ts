import { formatBytes } from '@/components/ui/format';

const GIB = 2 ** 30;

/** For a disk, where `formatBytes` would count thousands of MiB. */
export function formatSize(bytes: number): string {
  return bytes < GIB
    ? formatBytes(bytes)
    : `${(bytes / GIB).toLocaleString('en-US', { maximumFractionDigits: 1 })} GiB`;
}
