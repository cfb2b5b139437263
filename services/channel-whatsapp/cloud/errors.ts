// Classifies Meta's error codes, which arrive in an API response or later in the status of a failed message.

const ERROR_CODES = {
  token: [0, 190],
  permission: [3, 10],
  blocked: [368, 131031, 131042, 131048],
  /** More than 24 hours have passed since the user's last message. */
  windowClosed: [131047],
  recipientRateLimit: [131056],
  throttled: [4, 80007, 130429],
  serverError: [1, 2, 131000, 131016],
};
export type ErrorKind = keyof typeof ERROR_CODES;

export function errorKindOf(code: number) {
  if (code >= 200 && code <= 299) return 'permission';
  return (Object.keys(ERROR_CODES) as ErrorKind[]).find((errorKind) => ERROR_CODES[errorKind].includes(code));
}

/** Whether nothing can be sent until the user fixes the token or the account. */
export const isFatal = (errorKind?: ErrorKind) =>
  errorKind === 'token' || errorKind === 'permission' || errorKind === 'blocked';

export const isTransient = (errorKind?: ErrorKind) =>
  errorKind === 'recipientRateLimit' || errorKind === 'throttled' || errorKind === 'serverError';
