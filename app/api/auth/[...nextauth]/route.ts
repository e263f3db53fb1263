import NextAuth from 'next-auth';
import type { NextRequest } from 'next/server';
import { authOptions } from '@/components/auth/auth-options';
import { consoleBridge } from '@/lib/contracts/console-bridge';

interface Context {
  params: Promise<{ nextauth: string[] }>;
}

function handle(request: NextRequest, context: Context): Promise<Response> {
  return NextAuth(request, context, authOptions(consoleBridge())) as Promise<Response>;
}

export { handle as GET, handle as POST };
