import { z } from 'zod';

// The content security policy forbids eval, which zod tries as each schema is built. Next runs this file first.
z.config({ jitless: true });
