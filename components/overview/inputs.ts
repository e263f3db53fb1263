export const UNFINISHED_RUNS = { finished: false, limit: 4 };
