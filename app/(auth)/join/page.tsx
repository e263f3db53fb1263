import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Join' };

export { Join as default } from '@/components/auth/join';
