import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import { Section } from '@/components/ui/page';

export function SideList({
  title,
  empty,
  children,
}: {
  title: string;
  empty?: ReactNode;
  children: ReactNode[];
}): ReactNode {
  return (
    <Section title={title}>
      {children.length > 0 ? (
        <ul className="divide-y overflow-hidden rounded-lg border">{children}</ul>
      ) : (
        <p className="rounded-lg border px-3 py-2.5 text-muted">{empty}</p>
      )}
    </Section>
  );
}

export function SideRow({
  href,
  icon,
  children,
}: {
  href: string;
  icon?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <li>
      <Link
        href={href}
        className="flex items-center gap-2.5 px-3 py-2.5 -outline-offset-2 hover:bg-subtle [&>svg]:size-4 [&>svg]:shrink-0 [&>svg]:text-muted"
      >
        {icon}
        <span className="block min-w-0 flex-1">{children}</span>
        <ChevronRight />
      </Link>
    </li>
  );
}
