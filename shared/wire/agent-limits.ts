export const agentLimitRequests = [] as const;

export const agentLimitOrders = [] as const;
