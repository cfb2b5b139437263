export const projectRequests = [] as const;

export const projectOrders = [] as const;
