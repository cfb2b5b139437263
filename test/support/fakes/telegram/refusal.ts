/** An error answer of the Bot API. */
export class Refusal extends Error {
  readonly code: number;
  readonly parameters?: object;

  constructor(code: number, description: string, parameters?: object) {
    super(description);
    this.code = code;
    this.parameters = parameters;
  }
}

export const tooManyRequests = (seconds: number) =>
  new Refusal(429, `Too Many Requests: retry after ${seconds}`, { retry_after: seconds });

export function need(ok: unknown, why: string): asserts ok {
  if (!ok) throw new Refusal(400, `Bad Request: ${why}`);
}

export const characters = (text: string) => [...text].length;
