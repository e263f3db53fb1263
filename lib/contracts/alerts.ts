export const alertsRoutes = {};
