export const OPEN_AND_CLOSED = [
  { value: 'open', label: 'Open' },
  { value: 'closed', label: 'Closed' },
] as const;
