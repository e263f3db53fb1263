import type { RequestOf } from '@/lib/client';

export const AWAITING_APPROVAL: RequestOf<'listSelections'> = { status: ['awaiting_approval'], limit: 1000 };
