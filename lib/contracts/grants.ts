export const grantsRoutes = {};
