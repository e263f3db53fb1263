export const explorerRoutes = {};
