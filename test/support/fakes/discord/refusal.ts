/** Discord's answer to a request that it does not accept. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

export const tooManyRequests = (seconds: number) =>
  new Refusal(429, 0, 'You are being rate limited.', { 'retry-after': `${Math.ceil(seconds)}` });

export function demand(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Refusal(400, 50035, `Invalid Form Body: ${what}`);
}
