'use client';

import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { Button } from './button';
import { shortId } from './format';
import { Link } from './link';

export function CopyButton({ value, label }: { value: string; label: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(value);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast.error('The browser allows no copying here. Select the text and copy it yourself.');
    }
  }
  return (
    <Button
      variant="ghost"
      size="icon-sm"
      aria-label={copied ? 'Copied' : `Copy ${label}`}
      onClick={() => void copy()}
    >
      {copied ? <Check className="text-ok" /> : <Copy />}
    </Button>
  );
}

/** An id, hash or key, with a button that copies all of it. */
export function Id({
  value,
  href,
  short = false,
}: {
  value: string;
  href?: string;
  short?: boolean;
}): ReactNode {
  const text = short ? shortId(value) : value;
  return (
    <span className="-my-0.5 inline-flex max-w-full items-center gap-0.5 align-top">
      <span title={value} className="truncate font-mono text-xs">
        {href ? (
          <Link href={href} className="relative link">
            {text}
          </Link>
        ) : (
          text
        )}
      </span>
      <CopyButton value={value} label={shortId(value)} />
    </span>
  );
}

/** `label` says what it is, for the copy button: "the URL". */
export function Snippet({ code, label }: { code: string; label: string }): ReactNode {
  return (
    <div className="flex items-start gap-2 rounded-lg border bg-subtle py-1.5 pr-1.5 pl-3">
      <pre
        aria-label={label}
        role="group"
        className="min-w-0 flex-1 py-0.5 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap"
      >
        {code}
      </pre>
      <CopyButton value={code} label={label} />
    </div>
  );
}
