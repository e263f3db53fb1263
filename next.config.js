/** @type {import('next').NextConfig} */
export default {
  poweredByHeader: false,
  // So that a visitor comes back from signing in to the very address that they asked for.
  skipProxyUrlNormalize: true,
  devIndicators: false,
  experimental: {
    // Otherwise Next asks a registry about upgrades, in every build and in `npm run dev`.
    agentUpgrade: false,
    // Webhooks are waiting when Reprise starts, so a page is loaded when someone first opens it.
    preloadEntriesOnStart: false,
  },
  images: { unoptimized: true },
  turbopack: { root: import.meta.dirname },
  // `npm test` checks the types. Next leaves alone a configuration that extends another.
  typescript: { ignoreBuildErrors: true, tsconfigPath: 'tsconfig.console.json' },
};
