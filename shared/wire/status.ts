export const statusRequests = [] as const;

export const statusOrders = [] as const;
