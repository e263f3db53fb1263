export const sealsRoutes = {};
