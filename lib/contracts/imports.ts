export const importsRoutes = {};
