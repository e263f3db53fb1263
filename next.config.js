/** @type {import('next').NextConfig} */
export default {
  distDir: process.env.REPRISE_CONSOLE_DIR ?? '.next',
  poweredByHeader: false,
  devIndicators: false,
  images: { unoptimized: true },
  turbopack: { root: import.meta.dirname },
  // `npm test` checks the types. Next leaves alone a configuration that extends another.
  typescript: { ignoreBuildErrors: true, tsconfigPath: 'tsconfig.console.json' },
};
