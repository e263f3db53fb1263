import type { ReactNode } from 'react';
import { Card } from '@/components/ui/page';

interface Props {
  title: string;
  value: string;
  note: ReactNode;
  children: ReactNode;
}

export function ChartCard({ title, value, note, children }: Props): ReactNode {
  return (
    <Card className="pb-3">
      <h3 className="text-muted">{title}</h3>
      <p className="text-xl font-semibold tracking-tight">{value}</p>
      <p className="mb-3 flex flex-wrap gap-x-3 text-xs text-muted">{note}</p>
      {children}
    </Card>
  );
}
