export const retentionRoutes = {};
