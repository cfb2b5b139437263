/** Reads the bot's user id from its token, which begins with that id in base64. Undefined for a malformed token. */
export function botIdFromToken(token: string) {
  const [, encodedId = ''] = /^([\w-]+)\.[\w-]+\.[\w-]+$/.exec(token) ?? [];
  return /^\d{15,20}$/.exec(Buffer.from(encodedId, 'base64url').toString())?.[0];
}
