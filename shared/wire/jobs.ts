export const jobRequests = [] as const;

export const jobOrders = [] as const;
