export const evidenceRoutes = {};
