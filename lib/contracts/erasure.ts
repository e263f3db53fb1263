export const erasureRoutes = {};
