export const incidentsRoutes = {};
