export const overviewRoutes = {};
