'use client';

import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useCan } from '@/components/data/member';
import { useCommands } from './use-commands';

export function Commands({ onDone }: { onDone: () => void }): ReactNode {
  const router = useRouter();
  const [text, setText] = useState('');
  const [pointed, setPointed] = useState('');
  const canLookUp = useCan('metadata.read');
  const { groups, note } = useCommands(text);
  // Answers arrive after the typing, and Enter must always have one to take.
  const values = groups.flatMap(([heading, commands]) => commands.map((_, index) => `${heading} ${index}`));

  function go(href: string): void {
    onDone();
    router.push(href);
  }

  return (
    <Command
      label="Go to a page, or paste any id"
      shouldFilter={false}
      loop
      vimBindings={false}
      value={values.includes(pointed) ? pointed : (values[0] ?? '')}
      onValueChange={setPointed}
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="size-4 text-muted" />
        <Command.Input
          value={text}
          onValueChange={setText}
          placeholder={canLookUp ? 'Go to a page, or paste any id or email' : 'Go to a page'}
          className="h-12 min-w-0 flex-1 text-[0.875rem] outline-none pointer-coarse:text-base"
        />
      </div>
      <Command.List className="max-h-[min(24rem,60dvh)] scroll-py-1.5 overflow-y-auto px-1.5">
        {groups.map(([heading, commands]) => (
          <Command.Group
            key={heading}
            heading={<span className="block px-2.5 py-1 text-xs text-muted">{heading}</span>}
            className="py-1.5"
          >
            {commands.map(({ label, hint, href, icon: Icon, onChoose }, index) => (
              <Command.Item
                key={`${href} ${index}`}
                value={`${heading} ${index}`}
                onSelect={() => {
                  onChoose?.();
                  go(href);
                }}
                className="flex h-8 cursor-default items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-hover"
              >
                <Icon className="size-4 shrink-0 text-muted" strokeWidth={1.75} />
                <span className="flex-1 truncate">{label}</span>
                <span className="max-w-1/3 truncate text-xs text-muted">{hint}</span>
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
      <p role="status" className="px-4 py-8 text-center text-muted empty:hidden">
        {groups.length === 0 && note}
      </p>
    </Command>
  );
}
