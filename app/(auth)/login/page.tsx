import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { LoginForm } from '@/components/auth/login-form';
import { returnAddress } from '@/components/auth/return-address';
import type { PageProps } from '@/components/data/prefetch';

export const metadata: Metadata = { title: 'Sign in' };

export default async function LoginPage({ searchParams }: PageProps): Promise<ReactNode> {
  return <LoginForm destination={returnAddress((await searchParams).next)} />;
}
