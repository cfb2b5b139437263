import { randomUUID } from 'node:crypto';

/**
 * What the review service answers at `health`. It differs in each process, so an address that gives the same answer as
 * the local port leads to that very process, and not to another Caraka or to a cache.
 */
export const HEALTH_ANSWER = `caraka-review ${randomUUID()}`;
