import { type HTMLAttributes, type KeyboardEvent, type PointerEvent, useState } from 'react';

/** The starts of the bar where a range was begun and of the bar that it has reached. Times outlast a live update. */
interface Brush {
  anchor: number;
  head: number;
}

interface Brushing {
  /** The starts of the first and last bars that are pointed at. */
  range: [first: number, last: number] | null;
  handlers: HTMLAttributes<HTMLElement>;
}

const rangeOf = ({ anchor, head }: Brush): [number, number] => [
  Math.min(anchor, head),
  Math.max(anchor, head),
];

/** Chooses a run of bars by dragging, or with the arrow keys, Shift and Enter. */
export function useBrush(starts: number[], onChoose: (first: number, last: number) => void): Brushing {
  const [brush, setBrush] = useState<Brush | null>(null);
  const startAt = (index: number): number => starts[Math.max(0, Math.min(index, starts.length - 1))] ?? 0;
  const reach = (head: number, extend: boolean): void =>
    setBrush({ anchor: extend ? (brush?.anchor ?? head) : head, head });
  const isDragging = (event: PointerEvent): boolean => event.currentTarget.hasPointerCapture(event.pointerId);

  function under({ currentTarget, clientX }: PointerEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return startAt(Math.floor(((clientX - left) / width) * starts.length));
  }

  function finish(): void {
    if (brush) onChoose(...rangeOf(brush));
    setBrush(null);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const at = brush ? starts.indexOf(brush.head) : starts.length;
    const index = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: starts.length }[event.key];
    if (index !== undefined) reach(startAt(index), event.shiftKey);
    else if (event.key === 'Enter') finish();
    else if (event.key === 'Escape' && brush) setBrush(null);
    else return;
    event.preventDefault();
  }

  return {
    range: brush && rangeOf(brush),
    handlers: {
      onKeyDown,
      onPointerDown(event) {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        reach(under(event), false);
      },
      onPointerMove: (event) => reach(under(event), isDragging(event)),
      onPointerUp: (event) => isDragging(event) && finish(),
      onPointerLeave: () => setBrush(null),
      onBlur: () => setBrush(null),
    },
  };
}
