/** Slack's answer to a request that it does not accept. Most are HTTP 200, with the code in the body. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    readonly detail = '',
    readonly status = 200,
    readonly headers: Record<string, string> = {},
  ) {
    super(detail ? `${code}: ${detail}` : code);
  }
}

export const tooManyRequests = (seconds: number) =>
  new Refusal('ratelimited', '', 429, { 'retry-after': `${Math.ceil(seconds)}` });

export function demand(holds: unknown, code: string, detail?: string): asserts holds {
  if (!holds) throw new Refusal(code, detail);
}
